# Enlarge the grid three times.
input |> scale(3)
