# Shrink the grid to one cell for each two by two block's dot, then enlarge it four times.
summarize(split(input, size(input) / 2), block => color(block, without: black)) |> scale(4)
