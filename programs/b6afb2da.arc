# Paint each rectangle red inside, yellow on its sides and blue at its corners.
let blocks = cells(gray)
input |> paint(blocks, red) |> paint(border(blocks), yellow) |> paint(corners(blocks), blue)
