# Cut out what lies inside the rectangular frame.
let frames = filter(objects(input), o => empty(border(box(o)) - o))
input |> crop(largest(frames), margin: -1)
