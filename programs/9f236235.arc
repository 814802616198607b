# Reduce each panel to one cell, and mirror the result left to right.
summarize(panels(input)) |> flip(horizontal)
