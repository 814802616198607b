# Outline each pair of red cells in green.
input |> paint(halo(filter(objects(input), o => area(o) > 1)), green)
