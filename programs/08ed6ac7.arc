# Color the bars from tallest to shortest: blue, red, green, yellow.
let bars = objects(input)
input |> recolor(bars, bar => [blue, red, green, yellow][rank(bar, bars, by: height)])
