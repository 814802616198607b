# Rows of one color turn gray, and the others black.
input |> recolor(rows(input), each => if count(colors(each)) == 1 then gray else black)
