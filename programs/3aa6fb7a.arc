# Complete each corner piece to a square with blue.
input |> complete(objects(input), solid, blue)
