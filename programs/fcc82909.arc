# Under each square hangs a green shadow, as long as the square has colors.
input |> extend(objects(input, multicolor4), down, green, length: o => count(colors(o)))
