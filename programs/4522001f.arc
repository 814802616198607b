# Draw two green squares of side four corner to corner, from the green corner past the red cell.
let way = toward(cells(green) - halo(cells(red), straight), cells(red))
let pair = scale(if way in [down_right, up_left] then "3./.3" else ".3/3.", 4)
blank(size(input) * 3, black) |> draw(place(pair, position(~cells(black)), blank(size(input) * 3)))
