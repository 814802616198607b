# Paint the largest rooms blue and the smallest azure.
let rooms = parts(cells(black))
input |> paint(most(rooms), blue) |> paint(least(rooms), azure)
