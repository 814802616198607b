# Turn the grid halfway round.
input |> rotate(180)
