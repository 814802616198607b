# Repeat the edge cells outward, leaving the new corners black.
let input = pad(input)
input |> paint(corners(everywhere()), black)
