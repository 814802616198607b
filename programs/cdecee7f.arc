# List the dots from left to right, along a path that snakes down a three by three grid.
let found = map(sort(pixels(filled(input)), by: left), color)
let step(r: Int, c: Int) = 3 * r + (if r % 2 == 0 then c else 2 - c)
picture((3, 3), (r, c) => if step(r, c) < count(found) then found[step(r, c)] else black)
