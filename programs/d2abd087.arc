# Pieces of six cells turn red, and the others blue.
input |> recolor(parts(cells(gray)), o => if area(o) == 6 then red else blue)
