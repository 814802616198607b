# Spread the two colors in turn through the corridors that they can reach.
let seeds = ~cells(black) - cells(azure)
let parity(cell: Object) = (top(cell) + left(cell)) % 2
let shades = table(map(pixels(seeds), parity), map(pixels(seeds), color))
input |> recolor(pixels(flood(seeds, cells(black))), cell => shades[parity(cell)])
