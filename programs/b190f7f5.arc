# Replace each cell of the colorful half with the azure half's figure, in that cell's color.
let halves = split(input, if width(input) > height(input) then (1, 2) else (2, 1))
let stencil = find(halves, half => azure in colors(half))
let palette = crop(input, (halves - stencil)[0])
palette |> scale(size(stencil)) |> select(cells(azure, tile(stencil, size(palette))), black)
