# Continue the azure diagonal in green, bouncing off the red wall.
let wall = cells(red)
let stub = cells(azure)
let path = ray(stub, filter(diagonals, way => not empty(shift(stub, way) & stub)), until: wall)
let bounce = path & halo(wall)
input |> paint((path | ray(bounce, diagonals, until: wall)) - stub, green)
