# Color each piece by its number of cells: two green, three red, four blue.
input |> recolor(objects(input), o => {2: green, 3: red, 4: blue}[area(o)])
