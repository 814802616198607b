# Outline each magenta shape in green, and fill its hole with yellow.
input |> paint(halo(cells(magenta)), green) |> paint(enclosed(cells(magenta)), yellow)
