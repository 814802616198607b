# The green cells gather round the red one, and the orange cells round the blue one.
let home(dot: Object) = cells({green: red, orange: blue}[color(dot)])
input |> slide(pixels(cells(green) | cells(orange)), dot => toward(dot, home(dot)))
