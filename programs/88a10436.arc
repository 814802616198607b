# Put a copy of the figure on the gray cell.
input |> stamp(pixels(cells(gray)), object(filled(input) - cells(gray)))
