# Show the grid twice, side by side.
input |> tile((1, 2))
