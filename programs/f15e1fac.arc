# The azure dots run across the grid, stepping one cell away from each red dot as they pass it.
let onward = -nearest_edge(cells(azure))
let aside = -nearest_edge(cells(red))
let steps(dot: Object) = dot | ray(dot, aside)
let beyond(dot: Object) = steps(dot) | ray(steps(dot), onward)
let marks = pixels(cells(red))
let lines = fold(
  cells(azure) | ray(cells(azure), onward),
  marks,
  (so_far, dot) => so_far - beyond(dot) | shift(so_far & beyond(dot), aside)
)
input |> paint(lines, azure)
