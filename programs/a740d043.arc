# Cut out the figure, and turn its blue background black.
input |> crop(~cells(blue)) |> recolor({blue: black})
