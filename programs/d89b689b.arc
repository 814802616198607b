# Each dot moves onto the nearest cell of the azure square.
let seats = pixels(cells(azure))
input |> move(pixels(filled(input) - seats), to: dot => position(nearest(dot, seats)))
