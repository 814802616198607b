# Wherever the yellow dots of the blue card recur, turned or mirrored, draw the card round them.
let card = object(box(cells(blue)))
let dots(face: Grid) = recolor(face, {blue: black})
let roomy = pad(input, 1, black)
roomy
  |> fold(orientations(card), (grid, face) => stamp(grid, matches(dots(face), roomy), face))
  |> crop(everywhere(roomy), margin: -1)
