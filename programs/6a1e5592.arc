# Each gray piece, the largest first, turns blue and plugs the notch in the red wall that it fits.
let notches = box(cells(red)) - cells(red)
let spots(piece: Object, grid: Grid) = matches(recolor(piece, black), grid)
let snug(spot: Object) = area(spot & notches) - area(halo(spot, straight) & notches)
let plug(grid: Grid, piece: Object) = paint(grid, largest(spots(piece, grid), by: snug), blue)
let pieces = sort(parts(cells(gray)), by: piece => -area(piece))
input |> erase(pieces, black) |> fold(pieces, plug)
