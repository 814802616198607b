# Each gray cell becomes a blue square around it.
input |> mark(objects(input), dot => box(dot, 1), blue)
