# Lift each block by its own height.
input |> move(objects(input), block => height(block) * up)
