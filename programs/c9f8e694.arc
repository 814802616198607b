# Each gray cell takes the color at the left end of its row.
input |> recolor(pixels(cells(gray)), cell => input[(top(cell), 0)])
