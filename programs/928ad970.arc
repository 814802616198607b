# Draw a second frame just inside the four gray dots.
input |> paint(border(box(cells(gray), -1)), color(filled(input) - cells(gray)))
