# Color each black hole by its number of cells: one green, two red, three blue.
input |> recolor(parts(cells(black)), hole => {1: green, 2: red, 3: blue}[area(hole)])
