# Move into each hole of the gray blocks the piece of the same shape; the commonest color is noise.
let gaps = parts(enclosed(cells(gray)))
let loose = objects(erase(input, cells(gray)))
let pieces = loose - commonest(loose, by: color)
input |> move(pieces, to: piece => position(find(gaps, hole => shape(hole) == shape(piece))))
