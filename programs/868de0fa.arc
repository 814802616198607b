# Fill each square frame: red if its side is even, orange if it is odd.
input |> recolor(parts(enclosed(cells(blue))), room => if width(room) % 2 == 0 then red else orange)
