# Each speck moves up against the line of its color, and vanishes if there is none.
let lines = most(objects(input))
let specks = objects(input) - lines
let matched = filter(specks, speck => color(speck) in map(lines, color))
input |> erase(specks) |> copy(matched, speck => gap(speck, cells(color(speck)) & lines))
