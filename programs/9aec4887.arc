# Move the azure figure into the frame; each cell takes the color of the one nearest side.
let sides = parts(filled(input) - cells(azure))
let moved = move(input, object(cells(azure)), to: position(sides) + 1)
let closest(cell: Object) = least(sides, by: side => distance(cell, side))
let shade(cell: Object) = if count(closest(cell)) == 1 then color(closest(cell)[0]) else azure
moved |> recolor(pixels(cells(azure, moved)), shade) |> crop(sides)
