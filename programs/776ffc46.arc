# The figures shaped like the one in the closed gray frame take its color.
let model = object(enclosed(cells(gray)) & filled(input))
input |> recolor(alike(model, objects(input), by: shape), color(model))
