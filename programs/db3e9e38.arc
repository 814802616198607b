# Widen the orange line into a triangle of azure and orange stripes, with its point at the foot.
let foot = object(tip(cells(orange), down))
let outlined = extend(input, foot, [up_left, up_right], [azure, orange])
outlined |> extend(pixels(filled(outlined), outlined), up)
