# Cut out the figure and show it twice, side by side.
input |> crop(filled(input)) |> tile((1, 2))
