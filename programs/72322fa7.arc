# Complete each fragment with the two-colored figure that it is part of.
let models = filter(objects(input, multicolor8), o => count(colors(o)) == 2)
input |> imitate(filled(input) - models, models)
