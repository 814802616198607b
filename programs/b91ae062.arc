# Enlarge the grid by its number of colors.
input |> scale(count(colors(input)))
