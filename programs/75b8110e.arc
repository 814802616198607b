# Stack the four quarters: gray on top, then magenta, maroon and yellow.
let quarters = split(input, (2, 2))
overlay([quarters[0], quarters[3], quarters[2], quarters[1]], black)
