# Show what the green patch hides, restored from the symmetry.
input |> repair(cells(green), symmetry) |> crop(cells(green))
