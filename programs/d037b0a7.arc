# Each dot extends down to the bottom.
input |> extend(objects(input), down)
