# Paint red the rows and columns that are all black.
input |> paint(filter(rows(input) + columns(input), each => empty(each - cells(black))), red)
