# Repeat the black figure diagonally toward the dot, in its color, as closely as the copies fit.
let figure = object(cells(black))
let dot = object(filled(input) - figure)
let way = direction(center(dot) - center(figure))
let spacing = find(range(width(input)), n => empty(shift(figure, n * way) & figure))
input |> copy(figure, spacing * way, times: width(input), color: color(dot))
