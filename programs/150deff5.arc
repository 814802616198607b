# Split the gray figure into azure two-by-two squares and red bars of three.
let blocks(grid: Grid) = matches("55/55", grid) + matches("555", grid) + matches("5/5/5", grid)
let choices(cell: Object, grid: Grid) = filter(blocks(grid), block => distance(block, cell) == 0)
let forced(grid: Grid) = flatten(
  filter(map(pixels(cells(gray, grid)), cell => choices(cell, grid)), found => count(found) == 1)
)
input |> settle(grid => recolor(grid, forced(grid), o => if kind(o) == square then azure else red))
