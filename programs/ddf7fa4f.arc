# Each gray block takes the color of the dot above it.
let dots = filled(input, black) - cells(gray)
input |> recolor(parts(cells(gray)), block => color(ray(block, up) & dots))
