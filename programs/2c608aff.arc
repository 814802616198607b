# Each dot in line with the rectangle draws a line to it.
let block = largest(objects(input))
let dots = filled(input) - block
input |> paint(between(dots, other: block), color(dots))
