# Cut out the rectangle with the most red cells.
input |> crop(largest(parts(~cells(black)), by: card => area(card & cells(red))))
