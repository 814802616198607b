# Show what the blue patch hides, restored from the symmetry.
input |> repair(cells(blue), symmetry) |> crop(cells(blue))
