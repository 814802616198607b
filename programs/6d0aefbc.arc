# Put the grid's mirror image to its right.
join([input, flip(input, horizontal)], horizontal)
