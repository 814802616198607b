# Diagonals run from each dot; on each ground they take the color of the dot that lies on it.
let dots = filter(objects(input, regions4), o => area(o) == 1)
let rays = ray(dots, diagonals)
input |> mark(dots, dot => rays & cells(color(halo(dot))))
