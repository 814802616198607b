input |> fold([horizontal], (grid, way) => flip(grid, way))
