# Show in red the cells that are blue in both halves.
let halves = split(input, (1, 2))
blank(size(halves[0]), black) |> paint(cells(blue, halves[0]) & cells(blue, halves[1]), red)
