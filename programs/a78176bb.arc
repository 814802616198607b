# Replace each gray triangle with a parallel diagonal just beyond its outer corner.
let spine = filled(input) - cells(gray)
let outward(o: Object) = if empty(shift(o, left) & spine) then down_left else up_right
let beyond(o: Object) = shift(tip(o, outward(o)), outward(o))
let parallel(o: Object) = beyond(o) | ray(beyond(o), [up_left, down_right])
input |> erase(cells(gray)) |> mark(parts(cells(gray)), parallel, color(spine))
