# Repeat the three diagonal stripes over the whole grid.
let stripe(cell: Object) = (top(cell) + left(cell)) % 3
let known = pixels(~cells(black))
input |> recolor(pixels(cells(black)), cell => color(find(known, o => stripe(o) == stripe(cell))))
