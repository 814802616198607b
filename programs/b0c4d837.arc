# Count the tank's empty rows in azure, along a path that snakes down a three by three grid.
let headroom = top(cells(azure)) - top(cells(gray))
let step(r: Int, c: Int) = 3 * r + (if r % 2 == 0 then c else 2 - c)
picture((3, 3), (r, c) => if step(r, c) < headroom then azure else black)
