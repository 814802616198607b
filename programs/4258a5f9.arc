# Surround each gray cell with blue.
input |> paint(halo(cells(gray)), blue)
