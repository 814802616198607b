# Mirror the stripes at the top onto the bottom.
overlay([input, flip(input, vertical)])
