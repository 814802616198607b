# Stretch the framed rectangle until it reaches the azure dot.
let framed = largest(objects(input, multicolor4))
let stretched = box(filled(input))
input
  |> paint(stretched, color(interior(framed)))
  |> paint(border(stretched), color(border(framed)))
