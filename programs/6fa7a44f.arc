# Put the grid's mirror image below it.
join([input, flip(input, vertical)], vertical)
