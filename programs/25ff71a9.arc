# Move the figure one cell down.
input |> move(objects(input), down)
