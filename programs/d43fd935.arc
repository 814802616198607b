# Each dot in line with the green square draws a line to it.
input |> mark(pixels(filled(input) - cells(green)), dot => between(dot, other: cells(green)))
