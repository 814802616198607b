# Cut out the figure that is symmetric left to right.
find(objects(input, connected8), o => symmetric(o, horizontal))
