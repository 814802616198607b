# Move each figure up or down to the level of the blue one.
input |> move(objects(input, same_color), to: o => (top(cells(blue)), left(o)))
