# Cut out the patch whose color differs from the other three.
let background = black
input |> crop(smallest(objects(input, same_color), by: o => area(box(o))))
