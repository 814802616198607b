# Swap each square's two colors, and add on each side a flap as deep as its core is wide.
let blocks = objects(input, multicolor4)
let core = interior(blocks)
let rim = border(blocks)
input
  |> extend(blocks, straight, color(rim), length: block => width(interior(block)))
  |> paint(rim, color(core))
  |> paint(core, color(rim))
