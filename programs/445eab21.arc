# A two by two square in the color of the frame with the larger inside.
blank((2, 2), color(largest(objects(input), by: frame => area(enclosed(frame)))))
