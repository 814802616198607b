# Join each pair of cells of one color with a diagonal line.
input |> mark(objects(input, same_color), pair => between(pair, diagonals))
