# Keep the first of the three blocks.
split(input, (1, 3))[0]
