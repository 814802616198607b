# Mirror the grid to the left, then mirror the pair both upward and downward.
let pair = join([flip(input, horizontal), input], horizontal)
join([flip(pair, vertical), pair, flip(pair, vertical)], vertical)
