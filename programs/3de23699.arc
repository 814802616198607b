# Cut out the figure between the four corner dots, in their color.
let dots = largest(objects(input, same_color), by: width)
input |> paint(filled(input), color(dots)) |> crop(dots, margin: -1)
