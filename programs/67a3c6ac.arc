# Mirror the grid left to right.
input |> flip(horizontal)
