# Copy each dot onto the nearest cell of the azure block.
let block = cells(azure)
input |> copy(pixels(filled(input) - block), dot => gap(dot, block) + toward(dot, block))
