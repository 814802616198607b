# Cut out the small figure whose double, partly off the grid, is the large one.
let figures = objects(input, same_color)
let giant = largest(filter(figures, on_edge))
let doubled(figure: Object) = crop(input, figure)
  |> scale(2)
  |> recolor({color(figure): color(giant)})
find(figures - giant, figure => count(matches(crop(input, giant), doubled(figure))) > 0)
