# Fill the panels that hold the most dots with the dots' color, and empty the others.
let dots = filled(input) - cells(gray)
let fullest = most(panels(input), by: panel => area(panel & dots))
input |> erase(dots) |> paint(fullest, color(dots))
