# The odd cell at the arrow's base shoots a ray out through the point.
let arrow = object(cells(color(input)))
let odd = object(filled(input) - arrow)
input |> extend(odd, direction(center(arrow) - center(odd)), on: cells(black))
