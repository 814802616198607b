# Cut out the square with the most blue cells.
input |> crop(largest(parts(~cells(black)), by: card => area(card & cells(blue))))
