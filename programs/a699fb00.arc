# Put red in each gap of one cell between two blue cells in a row.
input |> paint(near(cells(blue), [left, right], at_least: 2), red)
