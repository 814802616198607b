# Double the grid's size.
scale(input, 2)
