# The blue square sends a ray up and left, and the red square down and right.
input |> paint(beam(cells(blue), up_left), blue) |> paint(beam(cells(red), down_right), red)
