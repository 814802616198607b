# Fill the rest of each dot's column with azure, and repeat the grid two by two.
input |> extend(objects(input), [up, down], azure, on: cells(black)) |> tile((2, 2))
