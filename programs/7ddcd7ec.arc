# Each cell at a corner of the square runs on diagonally, away from it.
let block = largest(objects(input))
input |> extend(objects(input) - block, tail => toward(block, tail))
