# Mirror the grid to the right, and then downward.
let half = join([input, flip(input, horizontal)], horizontal)
join([half, flip(half, vertical)], vertical)
