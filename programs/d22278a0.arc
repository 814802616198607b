# Each corner dot spreads square rings, every other cell, over the cells nearest to it alone.
let dots = objects(input)
let closest(cell: Object) = least(dots, by: dot => distance(cell, dot, diagonal: false))
let on_ring(cell: Object) = count(closest(cell)) == 1 and distance(cell, closest(cell)) % 2 == 0
input |> recolor(filter(pixels(everywhere()), on_ring), cell => color(closest(cell)[0]))
