# Fit the two pieces together into a square.
let pieces = objects(input, same_color)
let board = blank(size(input)) |> draw(place(pieces[0], center(input)))
let tries = map(pixels(everywhere()), spot => draw(board, place(pieces[1], position(spot))))
let solved = find(tries, grid => kind(filled(grid)) == square)
solved |> crop(filled(solved))
