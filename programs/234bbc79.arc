# Join the pieces end to end at their gray cells, which take the color of their piece.
let pieces = sort(objects(input, multicolor4), by: left)
let joint(piece: Object, side: Direction) =
  position(piece) + position(tip(cells(gray, piece), side))
let link(chain: List[Object], piece: Object) =
  chain + shift(piece, joint(chain[-1], right) + right - joint(piece, left))
let linked = fold(take(pieces, 1), pieces - pieces[0], link)
let joined = blank(size(input)) |> draw(map(linked, o => recolor(o, (colors(o) - gray)[0])))
joined |> compact(filled(joined), horizontal)
