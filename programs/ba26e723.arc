# Turn the yellow cells of every third column magenta.
input |> paint(cells(yellow) & where((r, c) => c % 3 == 0), magenta)
