# Each dot draws its row and column; where the two colors cross, they turn red.
input |> extend(objects(input), straight, crossing: red)
