# One cell for each panel among the marks: colored if its four corners have the same mark.
let marks = filled(input) - cells(color(input))
let inside = filter(parts(cells(black)), panel => contains(marks, panel))
let agreed(found: List[Color]) = if count(found) == 1 then found[0] else black
summarize(inside, panel => agreed(colors(corners(box(panel, 1)), select(input, marks))))
