# Each gray piece turns blue and plugs the notch in the red wall that it fits.
let notches = box(cells(red)) - cells(red)
input |> plug(parts(cells(gray)), notches, within: cells(black)) |> recolor({gray: blue})
