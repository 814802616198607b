# Ring each dot with the other color, and join the dots with gray dashes counted from each end.
let dots = objects(input)
let dashes = filter(pixels(between(dots)), cell => distance(cell, dots) % 2 == 0)
input |> paint(dashes, gray) |> mark(dots, dot => halo(dot), dot => (colors(input) - color(dot))[0])
