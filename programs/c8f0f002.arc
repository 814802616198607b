# Orange turns gray.
input |> recolor({orange: gray})
