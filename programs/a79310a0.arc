# Move the figure one cell down, and turn it red.
input |> move(objects(input), down) |> recolor({azure: red})
