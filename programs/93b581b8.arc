# Each cell of the block colors a copy of the block beyond the opposite corner.
let block = object(filled(input))
let across(cell: Object) = toward(cell, reflect(cell, block, central))
input |> mark(pixels(block), cell => shift(block, 2 * across(cell)))
