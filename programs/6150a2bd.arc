# Turn the grid half a turn.
rotate(input, 180)
