# The lone red cells turn blue.
input |> recolor(filter(objects(input), o => area(o) == 1), blue)
