# Cut out the smallest rectangle.
input |> crop(smallest(objects(input)))
