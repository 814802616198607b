# Show what the black patch hides, from the pattern's repeats.
input |> repair(cells(black), period) |> crop(cells(black))
