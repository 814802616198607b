# Draw square rings round the middle dot, as far apart as the dots are.
let dots = pixels(filled(input))
let spacing = distance(dots[0], dots[1])
let rings = filter(pixels(everywhere()), cell => distance(cell, dots[1]) % spacing == 0)
input |> paint(rings, color(input))
