# The figures that enclose a hole turn azure.
input |> recolor(filter(objects(input), o => holes(o) > 0), azure)
