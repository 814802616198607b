# Fill the rectangle that each pair of dots of one color spans.
input |> complete(objects(input, same_color), solid)
