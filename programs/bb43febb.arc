# Paint the inside of each gray rectangle red.
input |> paint(interior(cells(gray)), red)
