# Two diagonal rays in the core's color rise from the ends of the cap.
let cap = tip(filled(input), up)
input |> paint(beam(cap, [up_left, up_right]), color(shift(cap, down)))
