# Turn each tile so that its red cells plug a hole in the red board, and cut the board out.
let things = objects(input, multicolor4)
let reddest_first = sort(things - largest(things), by: piece => -area(cells(red, piece)))
let turned = flatten(map(reddest_first, piece => orientations(piece, mirror: false)))
let socket(piece: Grid) = recolor(piece, {red: black, color(piece, without: red): red})
let plug(board: Grid, piece: Object) = stamp(board, matches(socket(piece), board), piece)
input |> crop(largest(things)) |> fold(turned, plug)
