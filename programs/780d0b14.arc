# One cell for each patch, in its color.
summarize(panels(input, separator: black), patch => color(patch, without: black))
