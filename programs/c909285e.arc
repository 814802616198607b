# Cut out the frame: its color is the one that spans the smallest box.
input |> crop(smallest(objects(input, same_color), by: o => area(box(o))))
