# Mirror the grid in its gray diagonal.
input |> flip(diagonal)
