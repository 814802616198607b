# Keep one of the two equal halves.
let halves = split(input, (1, 2))
if identical(halves[0], halves[1]) then halves[0] else split(input, (2, 1))[0]
