# Each green cell takes the color of the nearer wall.
let walls = parts(filled(input) - cells(green))
input |> recolor(pixels(cells(green)), dot => color(nearest(dot, walls)))
