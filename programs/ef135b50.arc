# Fill with maroon the gaps between rectangles that face each other with nothing in between.
let gaps = parts(between(cells(red), horizontal) - cells(red))
let spans = flatten(map(rows(input), each => parts(each & gaps)))
input |> paint(filter(spans, span => empty(near(span, [up, down]) & cells(red))), maroon)
