# Cut out the rectangle and mirror it left to right.
input |> crop(filled(input)) |> flip(horizontal)
