# Fill every third pocket of the zigzag with yellow.
let pockets = sort(parts(cells(black)), by: left)
input |> recolor(filter(pockets, o => index(o, pockets) % 3 == 0), yellow)
