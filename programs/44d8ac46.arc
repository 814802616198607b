# Fill the square holes with red.
let hollows = parts(enclosed(cells(gray)))
input |> recolor(filter(hollows, o => kind(o) in [pixel, square]), red)
