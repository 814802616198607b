# Draw the same frame round the other black hole of that size.
let frame = object(cells(colors(input)[-1]))
input |> stamp(matches(blank(size(frame) - 2, black)), frame)
