# Nest the square rings about one center, mending from a corner those that the edge cuts off.
let cornered(ring: Grid) = area(filled(ring) & rect((0, 0), (2, 2), ring))
let upright(ring: Grid) = largest(most(orientations(ring), by: width), by: cornered)
let arms(ring: Grid) = parts(tip(filled(ring), up), grid: ring)
let side(ring: Grid) = width(arms(ring)[0]) + left(arms(ring)[-1])
let rings = map(objects(input, same_color), ring => upright(ring))
let board = blank((1, 1) * max(map(rings, side)))
let centered(ring: Grid) = place(ring, (size(board) - side(ring)) / 2, board)
overlay(orientations(draw(board, map(rings, centered))))
