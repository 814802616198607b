# Put a copy of the grid in place of each of its red cells.
product(cells(red), input, black)
