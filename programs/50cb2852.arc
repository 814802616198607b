# Paint the inside of each rectangle azure.
input |> mark(objects(input), o => interior(o), azure)
