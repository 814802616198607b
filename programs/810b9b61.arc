# Paint the closed frames green.
input |> recolor(filter(objects(input), o => holes(o) > 0), green)
