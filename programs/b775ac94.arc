# Mirror each figure toward each single cell beside it, in that cell's color.
let hints(cluster: Object) = pixels(cluster - cells(color(cluster)))
let mirror(grid: Grid, figure: Object, hint: Object) =
  flip(grid, recolor(figure, color(hint)), side: toward(figure, hint), keep: true)
let unfold(grid: Grid, cluster: Object) = fold(
  grid, hints(cluster), (so_far, hint) => mirror(so_far, object(cluster - hints(cluster)), hint)
)
input |> fold(objects(input, multicolor8), unfold)
