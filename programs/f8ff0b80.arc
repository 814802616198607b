# List the figures' colors in a column, the largest figure first.
colors(input) |> map(each => blank((1, 1), each)) |> join(vertical)
