# Move into each hole of the gray blocks the piece of the same shape; the commonest color is noise.
let gaps = parts(enclosed(cells(gray)))
let loose = parts(filled(input) - cells(gray) - cells(black))
let noise = color(commonest(objects(erase(input, cells(gray))), by: color)[0])
let pieces = objects(erase(input, cells(gray) | cells(noise)))
input |> move(pieces, to: piece => position(find(gaps, hole => shape(hole) == shape(piece))))
