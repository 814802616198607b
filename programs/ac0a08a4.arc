# Enlarge the grid by its number of colored cells.
input |> scale(area(filled(input)))
