# Hang one bar for each color, as long as it has cells, the longest first.
let shades = colors(everywhere())
let length(shade: Color) = area(cells(shade))
picture(
  (length(shades[0]), count(shades)), (r, c) => if r < length(shades[c]) then shades[c] else black
)
