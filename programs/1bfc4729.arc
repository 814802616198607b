# Each dot colors its own row and the grid's frame in its half.
let frame = border(everywhere())
let stripes(half: Object) =
  half & (frame | ray(half & filled(input), [left, right]) | filled(input))
input |> mark(split(input, (2, 1)), stripes, half => color(half & filled(input)))
