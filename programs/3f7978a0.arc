# Cut out the frame: the two gray sides with their azure ends.
input |> crop(near(cells(gray), [up, down]))
