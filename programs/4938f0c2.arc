# Mirror the red figure to all four sides of the green square.
let mirror(grid: Grid, axis: Axis) =
  draw(grid, reflect(object(cells(red, grid), grid), cells(green), axis))
input |> mirror(horizontal) |> mirror(vertical)
