# Give each bare figure the marks of the complete one, turned or mirrored to fit.
let model = largest(objects(input, multicolor8))
input |> imitate(filled(input) - model, model, turn: true)
