# Mirror the bottom half onto the top.
overlay([input, flip(input, vertical)])
