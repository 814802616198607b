# Complete the first panel's figure in every panel, in the color of the ruled lines.
let figure = object(filled(input) & panels(input)[0])
input |> stamp(panels(input), recolor(figure, color(input)), on: cells(black))
