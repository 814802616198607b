# Paint the middle room magenta, and those above, left, right and below red, yellow, green, blue.
let rooms = parts(cells(black))
let paints = {still: magenta, up: red, left: yellow, right: green, down: blue}
input |> recolor(rooms, room => lookup(paints, toward(rooms[4], room), black))
