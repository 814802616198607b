# Complete the other red marks with enlarged copies of the blue and red figure.
let model = find(objects(input, multicolor8), o => blue in colors(o))
input |> imitate(filled(input) - model, model, scale: true)
