# Each dot starts a braid that runs down the grid: one cell, then its two neighbors, and so on.
let dots = objects(input)
let braided = copy(input, dots, [down_left, down_right])
braided |> copy(objects(braided), 2 * down, times: height(input))
