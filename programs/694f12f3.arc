# Fill the inside of the larger rectangle with red, and of the smaller with blue.
let blocks = parts(cells(yellow))
input |> paint(interior(largest(blocks)), red) |> paint(interior(smallest(blocks)), blue)
