# Erase the cells that touch no other, even at a corner.
input |> erase(filter(objects(input, connected8), o => area(o) == 1))
