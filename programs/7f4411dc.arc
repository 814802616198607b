# Keep the solid rectangles and erase the specks.
input |> select(fits(filled(input), (2, 2)))
