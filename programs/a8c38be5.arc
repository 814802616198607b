# Assemble the nine tiles into a square, each with its colored side outward.
let tiles = map(pixels(interior(~cells(black))), hub => object(box(hub, 1)))
let offsets(piece: Object) = map(pixels(piece - cells(gray)), o => position(o) - center(piece))
let outward(piece: Object) = direction(fold((0, 0), offsets(piece), (sum, each) => sum + each))
let board = blank((9, 9), gray)
board |> draw(map(tiles, piece => place(piece, (3, 3) + 3 * outward(piece), board)))
