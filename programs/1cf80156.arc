# Cut out the figure.
input |> crop(filled(input))
