# Join red to green with an azure path: along red's row, then along green's column.
let bend = (top(cells(red)), left(cells(green)))
let path = line(position(cells(red)), bend) | line(bend, position(cells(green)))
input |> paint(path - filled(input), azure)
