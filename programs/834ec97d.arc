# The dot drops one cell; above it, every other column turns yellow, its own among them.
let dot = object(filled(input))
input
  |> move(dot, down)
  |> paint(where((r, c) => r <= top(dot) and (c - left(dot)) % 2 == 0), yellow)
