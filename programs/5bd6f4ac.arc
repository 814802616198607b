# Cut out the top-right ninth.
split(input, (3, 3))[2]
