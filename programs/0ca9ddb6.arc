# Red cells get yellow corners, and blue cells get orange sides.
input |> paint(halo(cells(red), diagonals), yellow) |> paint(halo(cells(blue), straight), orange)
