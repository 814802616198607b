# Paint the enclosed rooms red and the outside green.
let rooms = enclosed(filled(input))
input |> recolor({black: green}) |> paint(rooms, red)
