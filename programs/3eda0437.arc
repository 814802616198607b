# Paint magenta the largest black rectangle that is at least two cells each way.
input |> paint(largest_rect(cells(black), 2), magenta)
