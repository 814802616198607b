# Join the azure dots that share a row or a column.
input |> paint(between(cells(azure)), azure)
