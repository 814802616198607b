# On a grid twice the size, each cell runs on down and to the right.
let board = overlay([blank(size(input) * 2), input])
board |> extend(pixels(filled(board), board), down_right)
