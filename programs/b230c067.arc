# The two figures of the same shape turn blue, and the odd one red.
let figures = objects(input)
input |> recolor(commonest(figures, by: shape), blue) |> recolor(rarest(figures, by: shape), red)
