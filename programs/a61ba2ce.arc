# Put the four corner pieces together into a ring.
let board = blank((4, 4))
board |> plug(objects(input), border(everywhere(board)))
