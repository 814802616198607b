# Cut out the square whose figure differs from the others.
let background = black
let squares = split(input, size(input) / 3)
rarest(squares, by: each => shape(each & filled(input)))[0]
