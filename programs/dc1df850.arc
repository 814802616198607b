# Surround each red cell with blue.
input |> paint(halo(cells(red)), blue)
