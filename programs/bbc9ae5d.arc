# Stack rows, half as many as the width, with the bar one cell longer in each.
let length = area(~cells(black))
picture((width(input) / 2, width(input)), (r, c) => if c < length + r then input[(0, 0)] else black)
