# Each lone cell grows into the figure that holds its color; figures with red are mirrored.
let things = objects(input, multicolor8)
let dots = filter(things, o => area(o) == 1)
let models = map(things - dots, o => if red in colors(o) then flip(o, horizontal) else o)
input |> imitate(dots, models)
