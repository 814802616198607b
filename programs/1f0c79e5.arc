# Smear the block diagonally toward each of its red corners, all in its other color.
let block = object(filled(input))
let ways = map(pixels(cells(red)), corner => toward(reflect(corner, block, central), corner))
let plain = (colors(block) - red)[0]
input |> recolor(block, plain) |> extend(block, ways, plain)
