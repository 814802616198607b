# One cell in the color of the rectangle that has a hole.
blank((1, 1), color(find(objects(input, background: black), o => holes(o) > 0)))
