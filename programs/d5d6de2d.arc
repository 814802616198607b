# Erase the frames and paint their insides green.
blank(size(input)) |> paint(enclosed(cells(red)), green)
