# Fold the right half over the gray line onto the left half.
let halves = split(input, (1, 2))
overlay([halves[0], flip(halves[1], horizontal)])
