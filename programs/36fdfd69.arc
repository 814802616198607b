# Complete each cluster of red cells to a rectangle with yellow.
input
  |> mark(parts(cells(red), diagonal: true, gap: 1), cluster => box(cluster) - cells(red), yellow)
