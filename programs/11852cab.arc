# Complete the figure so that it looks the same after a quarter turn.
input |> complete(object(filled(input)), rotation)
