# Cut out the two-by-two corner at the top left.
input |> crop(rect((0, 0), (2, 2)))
