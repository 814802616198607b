# Draw both diagonals through the black center.
input |> extend(pixels(cells(black)), diagonals, black)
