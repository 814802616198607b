# Fill the closed boxes with yellow: rectangular rooms whose walls do not run on past a corner.
let rooms = filter(parts(cells(black)), room => empty(box(room) - room))
let posts(room: Object) = near(room, diagonals) - near(room, straight) - room
let spurs(room: Object) = halo(posts(room), straight) - box(room, 1)
input |> recolor(filter(rooms, room => empty(spurs(room) & cells(gray))), yellow)
