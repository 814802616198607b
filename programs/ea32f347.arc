# The longest bar turns blue, the middle one yellow and the shortest red.
let bars = objects(input)
input |> recolor(bars, bar => [blue, yellow, red][rank(bar, bars)])
