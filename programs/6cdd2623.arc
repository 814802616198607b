# Join the cells of the rarest color that face each other across the grid, and erase all else.
let rare = colors(input)[-1]
let crossings = between(cells(rare)) & interior(everywhere())
blank(size(input)) |> paint(cells(rare) | crossings, rare)
