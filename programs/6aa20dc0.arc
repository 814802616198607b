# Complete each pair of blocks with the small figure, enlarged and turned to fit.
let model = largest(objects(input, multicolor8), by: o => count(colors(o)))
input |> imitate(filled(input) - model, model, turn: true, scale: true)
