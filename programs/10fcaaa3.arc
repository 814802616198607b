# Repeat the grid two by two, and put azure on the empty cells diagonal to each dot.
let input = tile(input, (2, 2))
input |> paint(halo(filled(input), diagonals), azure)
