# Show in green the cells that are red in just one of the halves.
let halves = split(input, (2, 1))
blank(size(halves[0]), black) |> paint(cells(red, halves[0]) ^ cells(red, halves[1]), green)
