# Count the red squares, as blue cells on every other place of a three-by-three grid.
let squares = count(parts(cells(red)))
picture((3, 3), (r, c) => if (r + c) % 2 == 0 and (3 * r + c) / 2 < squares then blue else black)
