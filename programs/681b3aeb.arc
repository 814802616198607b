# Fit the two pieces together into a square.
assemble(objects(input, same_color))
