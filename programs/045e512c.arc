# Repeat the figure toward each hint, out to the edge, in the hint's color.
let figure = largest(objects(input, connected8))
let hinted(way: Direction) = shift(figure, (size(figure) + 1) * way) & filled(input)
input
  |> fold(
    filter(around, way => not empty(hinted(way))),
    (grid, way) => copy(
      grid, figure, (size(figure) + 1) * way, times: width(input), color: color(hinted(way))
    )
  )
