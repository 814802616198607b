# Continue the nested frames outward at the same spacing, on a gray background.
let frames = sort(objects(input, background: black), by: o => area(box(o)))
let spacing = distance(frames[-1], frames[-2])
let outside = pixels(~box(frames[-1]))
let rings = filter(outside, cell => distance(cell, frames[-1]) % spacing == 0)
input |> paint(rings, color(frames[0])) |> recolor({black: gray})
