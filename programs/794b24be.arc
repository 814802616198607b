# Count the blue cells in red: along the top row, and then in the center.
let tally = pixels(tip(everywhere(), up) | middle(everywhere()))
blank(size(input), black) |> paint(take(tally, area(cells(blue))), red)
