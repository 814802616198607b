# One cell for each panel of the ruled grid.
summarize(parts(cells(input[(0, 0)])))
