# Fill each hole by its width: one magenta, two orange, three azure.
input
  |> recolor(parts(enclosed(cells(gray))), hole => {1: magenta, 2: orange, 3: azure}[width(hole)])
