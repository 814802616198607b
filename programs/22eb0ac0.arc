# Join the two ends of a row if they have the same color.
input |> mark(objects(input, same_color), o => between(o, horizontal))
