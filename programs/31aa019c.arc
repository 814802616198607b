# Keep only the cell whose color occurs once, and ring it with red.
let lone = cells(colors(input)[-1])
input |> select(lone) |> paint(halo(lone), red)
