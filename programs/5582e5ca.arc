# Fill the grid with its most common color.
blank(size(input), color(everywhere()))
