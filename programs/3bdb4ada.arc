# Punch out every other cell along the middle of each bar.
let background = black
input
  |> crop(objects(input), bar => bar - (interior(bar) & where((r, c) => (c - left(bar)) % 2 == 1)))
