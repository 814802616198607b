# Cut out the figure that the gray cell touches.
find(objects(input, connected8), o => touches(o, cells(gray)))
