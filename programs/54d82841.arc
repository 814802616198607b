# Put a yellow cell on the bottom row under the opening of each arch.
input |> mark(objects(input), arch => tip(ray(middle(arch), down), down), yellow)
