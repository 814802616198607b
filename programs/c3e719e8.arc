# Put a copy of the grid in place of each cell of its most common color.
product(cells(color(everywhere())), input, otherwise: black)
