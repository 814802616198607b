# Hollow out each rectangle.
input |> crop(objects(input), o => border(o))
