# Grow each two-colored stub into the whole figure, at its own size and in its own color.
let things = objects(input, multicolor8)
let model = largest(things, by: o => area(filled(squeeze(o))))
let key = colors(model)[-1]
let grown(stub: Object) = model
  |> recolor({color(model): color(stub - cells(key))})
  |> scale(width(stub & cells(key)))
input |> stamp(things - model, grown, anchor: key)
