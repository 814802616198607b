# Copy the first panel into the other two, turned a quarter further each time.
let copied = stamp(input, split(input, (1, 3)), split(input, (1, 3))[0])
let rooms = split(copied, (1, 3))
copied |> rotate(rooms, room => 90 * index(room, rooms))
