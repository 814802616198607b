# Cut out the largest figure.
input |> crop(largest(objects(input)))
