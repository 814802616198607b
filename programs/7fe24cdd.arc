# Lay four copies clockwise round the center, each turned a quarter further.
mosaic([[input, rotate(input, 90)], [rotate(input, 270), rotate(input, 180)]])
