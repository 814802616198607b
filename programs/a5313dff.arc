# Paint blue whatever the red walls enclose.
input |> paint(enclosed(cells(red)), blue)
