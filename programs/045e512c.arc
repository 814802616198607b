# Repeat the figure toward each hint, out to the edge, in the hint's color.
let figure = largest(objects(input, connected8))
let step(way: Direction) = (size(figure) + 1) * way
let hint(way: Direction) = shift(figure, step(way)) & filled(input)
let ways = filter(around, way => not empty(hint(way)))
let repeat(grid: Grid, way: Direction) =
  copy(grid, figure, step(way), times: width(input), color: color(hint(way)))
input |> fold(ways, repeat)
