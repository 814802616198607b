# Cut out the top-left quarter of the figure.
split(crop(input, filled(input)), (2, 2))[0]
