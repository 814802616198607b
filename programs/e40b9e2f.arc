# Complete the figure so that a quarter turn leaves it unchanged.
input |> complete(object(filled(input)), rotation)
