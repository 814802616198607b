# Bridge the two rectangles with azure, one cell in from each side of where they face each other.
let blocks = parts(~cells(black))
let span = between(blocks[0], other: blocks[1]) - blocks
let sideways = if toward(blocks[0], blocks[1]) == down then [left, right] else [up, down]
input |> paint(interior(span, sideways), azure)
