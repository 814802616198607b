# Show in red the cells that are black in both halves.
let halves = split(input, (2, 1))
blank(size(halves[0]), black) |> paint(cells(black, halves[0]) & cells(black, halves[1]), red)
