# Two gray staircases leave the dot: up and right, and down and left, two cells at a time.
let dot = position(cells(azure))
let stair(rise: Vector, run: Vector) = line(dot, dot + rise) | line(dot + rise, dot + rise + run)
let flight(rise: Vector, run: Vector) = stair(rise, run) | ray(stair(rise, run), rise + run)
input |> paint((flight(2 * up, 2 * right) | flight(2 * down, 2 * left)) & cells(black), gray)
