# Turn the grid a quarter turn counterclockwise.
rotate(input, 270)
