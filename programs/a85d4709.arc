# Color each row by the place of its gray cell: left red, middle yellow, right green.
input |> recolor(rows(input), each => [red, yellow, green][left(each & cells(gray))])
