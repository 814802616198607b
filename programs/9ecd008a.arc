# Show what the black patch hides, from the pattern's symmetry.
input |> repair(cells(black), symmetry) |> crop(cells(black))
