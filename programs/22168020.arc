# Fill each cup, row by row, with its own color.
input |> mark(objects(input, same_color), cup => between(cup, horizontal))
