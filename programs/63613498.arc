# The figure with the same shape as the one in the gray corner turns gray.
let figures = objects(input, connected8)
let model = find(figures, o => contains(cells(gray), o))
input |> recolor(alike(model, figures, by: shape), gray)
