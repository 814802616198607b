# Draw both diagonals through the dot.
input |> extend(objects(input), diagonals)
