# Fill the black gaps so that the diagonal stripes run on.
input |> repair(cells(black), period)
