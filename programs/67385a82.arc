# Paint azure every green piece of more than one cell.
input |> recolor(filter(parts(cells(green)), o => area(o) > 1), azure)
