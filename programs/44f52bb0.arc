# Answer blue if the grid is symmetric, and orange if not.
blank((1, 1), if symmetric(input, horizontal) then blue else orange)
