# Fill the black gaps so that the pattern repeats.
input |> repair(cells(black), period)
