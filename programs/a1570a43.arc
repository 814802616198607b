# Move the red figure into the square that the green corners mark.
input |> move(object(cells(red)), to: position(cells(green)) + 1)
