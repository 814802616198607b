# Cut out the figure that occurs most often.
commonest(objects(input, connected8), by: shape)[0]
