# Count the large blue squares, as blue cells in a row of five.
let squares = count(parts(cells(blue)), o => kind(o) == square)
picture((1, 5), (r, c) => if c < squares then blue else black)
