# Cut out the largest figure among the specks.
input |> crop(largest(objects(input)))
