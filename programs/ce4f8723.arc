# Show in green the cells that are colored in either half.
let halves = split(input, (2, 1))
blank(size(halves[0]), black) |> paint(cells(blue, halves[0]) | cells(red, halves[1]), green)
