# Fill the first panel with blue, the middle one with red and the last with green.
let rooms = parts(cells(black))
input |> paint(rooms[0], blue) |> paint(rooms[count(rooms) / 2], red) |> paint(rooms[-1], green)
