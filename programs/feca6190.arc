# On a square one row-length a side for each color, the row rises from the bottom to the right.
let side = width(input) * count(colors(input))
let board = blank((side, side))
let strip = place(input, (side - 1, 0), board)
board |> draw(strip) |> copy(strip, up_right, times: side)
