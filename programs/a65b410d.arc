# Build a staircase through the red bar: green and longer above it, blue and shorter below.
let bar = cells(red)
let stairs = where((r, c) => r + c <= top(bar) + right(bar))
input |> paint(stairs - bar, blue) |> paint(stairs & where((r, c) => r < top(bar)), green)
