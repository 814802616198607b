# Put the four corner pieces together into a ring.
let corner(piece: Object) = (position(piece) + 1 - position(box(piece) - piece)) * 2
blank((4, 4)) |> draw(map(objects(input), piece => place(piece, corner(piece))))
