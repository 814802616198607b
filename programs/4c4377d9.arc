# Put the grid's mirror image above it.
join([flip(input, vertical), input], vertical)
