# Each speck moves up against the wall of its color, and vanishes if there is none.
let walls = border(everywhere()) & filled(input)
let specks = pixels(filled(input) - walls)
let matched = filter(specks, speck => color(speck) in colors(walls))
input |> erase(specks) |> copy(matched, speck => gap(speck, walls & cells(color(speck))))
