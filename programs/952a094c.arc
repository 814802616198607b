# Each dot inside the frame jumps to just outside the opposite corner.
let frame = largest(objects(input))
let across(dot: Object) = toward(dot, reflect(dot, frame, central))
input |> move(objects(input) - frame, dot => across(dot) * (size(frame) - 1))
