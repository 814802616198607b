# Fill the closed boxes with yellow: rectangular rooms whose walls do not run on past a corner.
let rooms = filter(parts(cells(black)), room => empty(box(room) - room))
let spurs(room: Object) = halo(
  corners(box(room, 1)) & near(room, diagonals) - near(room, straight), straight
)
  - box(room, 1)
input |> recolor(filter(rooms, room => empty(spurs(room) & cells(gray))), yellow)
