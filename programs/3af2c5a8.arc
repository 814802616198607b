# Mirror the grid to the right and downward.
let upper = join([input, flip(input, horizontal)], horizontal)
join([upper, flip(upper, vertical)], vertical)
