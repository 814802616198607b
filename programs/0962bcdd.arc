# Each flower doubles its arms, and grows diagonals of two cells in the color of its heart.
let hearts = pixels(interior(filled(input), straight))
input |> extend(hearts, straight, color(input), length: 2) |> extend(hearts, diagonals, length: 2)
