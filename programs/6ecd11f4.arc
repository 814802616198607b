# Shrink the big figure to the size of the small palette, and keep the palette's cells under it.
let palette = largest(objects(input, multicolor8), by: o => count(colors(o)))
let stencil = input |> crop(filled(input) - palette) |> resize(size(palette))
input |> crop(palette) |> select(filled(stencil))
