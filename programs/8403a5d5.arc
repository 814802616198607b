# From the dot rightward, draw every other column, linked by gray at top and bottom in turn.
let start = left(filled(input))
let every(step: Int, first: Int) = where((r, c) => c >= first and (c - first) % step == 0)
input
  |> paint(every(2, start), color(input))
  |> paint(tip(every(4, start + 1), up) | tip(every(4, start + 3), down), gray)
