# Cut out the square and swap its two colors.
input |> crop(filled(input)) |> recolor(table(colors(input), reverse(colors(input))))
