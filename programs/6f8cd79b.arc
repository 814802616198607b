# Paint the grid's border azure.
input |> paint(border(everywhere()), azure)
