# Cut out the rectangle with the most red cells.
let cards = parts(~cells(black))
input |> crop(largest(cards, by: card => area(card & cells(red))))
