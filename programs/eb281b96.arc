# Mirror the zigzag in its bottom row, and then the result in its bottom row.
let unfold(grid: Grid) =
  join([crop(grid, ~tip(everywhere(grid), down)), flip(grid, vertical)], vertical)
input |> unfold() |> unfold()
