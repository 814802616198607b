# Join with azure the blue cells that share a row or a column.
input |> paint(between(cells(blue)) - cells(blue), azure)
