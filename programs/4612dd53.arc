# Mend the broken blue frame and its crossbar with red: their lines hold over three blue cells.
let lines = filter(rows(input) + columns(input), each => area(each & cells(blue)) > 3)
input |> paint(lines & box(cells(blue)) & cells(black), red)
