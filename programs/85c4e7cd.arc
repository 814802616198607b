# Reverse the order of the rings' colors.
let rings = objects(input, regions4)
input |> recolor(rings, ring => color(reverse(rings)[index(ring, rings)]))
