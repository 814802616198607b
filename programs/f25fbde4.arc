# Cut out the figure and double its size.
input |> crop(filled(input)) |> scale(2)
