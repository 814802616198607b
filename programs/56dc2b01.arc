# Slide the green figure up to the red line, and close it in with an azure line behind.
let wall = object(cells(red))
let way = toward(cells(green), wall)
let input = move(input, object(cells(green)), gap(cells(green), wall))
input |> copy(wall, -way * (size(cells(green)) + 1), color: azure)
