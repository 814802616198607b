# Mirror the figure over its red side, on a green background.
let figure = object(filled(input) - cells(red))
input |> flip(figure, side: toward(figure, cells(red)), keep: true) |> recolor({black: green})
