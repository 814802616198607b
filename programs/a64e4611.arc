# Paint green the wide empty road and its side roads to the edge, one cell clear of the noise.
let verge = ~cells(black) | halo(~cells(black))
let road = largest_rect(~verge)
let open(way: Direction) = ray(road, way) - verge - ray(verge, -way)
let branch(way: Direction) = open(way) & ray(road, way, until: ~open(way))
input |> paint(road, green) |> fold(straight, (grid, way) => paint(grid, branch(way), green))
