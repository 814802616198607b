# Cut out the largest frame, and give it the color of the specks.
let frame = largest(objects(input))
input |> recolor(frame, (colors(input) - color(frame))[0]) |> crop(frame)
