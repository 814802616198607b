# Turn the grid upside down.
flip(input, vertical)
