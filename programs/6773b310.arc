# One cell for each panel: blue if it holds two magenta cells.
summarize(panels(input), panel => if area(panel & cells(magenta)) == 2 then blue else black)
