# Paint the closed square rooms green, and the rooms joined by gaps yellow.
input |> recolor(parts(cells(black)), room => if kind(room) == square then green else yellow)
