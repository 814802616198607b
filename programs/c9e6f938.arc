# Add the mirror image on the right.
join([input, flip(input, horizontal)], horizontal)
