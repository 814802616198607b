# Mirror the figure into all four quarters, in the color of the cross, and drop the cross.
let cross_color = input[center(input)]
let quarter = panels(input)[0] |> recolor({color(filled(input) - cells(cross_color)): cross_color})
let half = join([quarter, flip(quarter, horizontal)], horizontal)
join([half, flip(half, vertical)], vertical)
