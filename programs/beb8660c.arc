# Stack the bars in the bottom-right corner, each on the next longer one.
let background = black
let bars = objects(input)
input |> move(bars, to: bar => (bottom(input) - rank(bar, bars), width(input) - width(bar)))
