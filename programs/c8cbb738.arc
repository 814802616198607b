# Gather the figures, one for each color, about a common center.
let figures = objects(input, same_color)
let board = blank((max(map(figures, height)), max(map(figures, width))))
board |> draw(map(figures, figure => place(figure, (size(board) - size(figure)) / 2, board)))
