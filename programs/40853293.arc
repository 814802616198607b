# Join each pair of dots of one color; upright lines pass over level ones.
let pairs = objects(input, same_color)
input
  |> mark(pairs, pair => between(pair, horizontal))
  |> mark(pairs, pair => between(pair, vertical))
