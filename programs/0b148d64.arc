# Cut out the patch whose color differs from the other three: that color spans the smallest box.
let background = black
input |> crop(smallest(objects(input, same_color), by: o => area(box(o))))
