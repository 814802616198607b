# One column for each of the largest figures, from left to right, as tall as it has cells.
let biggest = sort(most(objects(input)), by: left)
join(map(biggest, o => blank((area(o), 1), color(o))), horizontal)
