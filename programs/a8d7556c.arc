# Paint red the black rectangles at least two cells thick, the largest first.
input |> settle(grid => paint(grid, largest_rect(cells(black, grid), min_side: 2), red))
