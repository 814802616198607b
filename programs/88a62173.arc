# Cut out the corner that differs from the other three.
let quarters = split(input, (2, 2))
find(quarters, quarter => count(quarters, other => identical(quarter, other)) == 1)
