# Join azure to red with a yellow path: along azure's column, then along red's row.
let bend = (top(cells(red)), left(cells(azure)))
let path = line(position(cells(azure)), bend) | line(bend, position(cells(red)))
input |> paint(path - filled(input), yellow)
