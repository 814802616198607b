# Where two panels in a line have the same mark at the same place, the panel between gets it too.
let marks = objects(erase(input, cells(blue), black), same_color, black)
let next_panel = map(straight, way => 3 * way)
input |> mark(marks, o => between(o) & ray(o, next_panel))
