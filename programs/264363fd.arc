# Move the emblem onto each dot, and run its arms out to the edges of the dot's rectangle.
let things = objects(input, multicolor4)
let emblem = smallest(things)
let dots = pixels(cells(input[center(emblem)]) - emblem)
let arms = filter(straight, way => input[center(emblem) + 2 * way] in colors(emblem))
input
  |> erase(emblem)
  |> extend(dots, arms, color(tip(emblem, arms)), until: cells(background))
  |> stamp(dots, emblem, on: things - emblem)
