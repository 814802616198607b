# Draw an azure diagonal with one cell for each figure.
let figures = count(objects(input))
picture((figures, figures), (r, c) => if r == c then azure else black)
