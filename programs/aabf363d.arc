# Give the figure the color of the corner cell, and erase that cell.
let key = object(tip(everywhere(), down_left))
input |> erase(key) |> recolor(objects(input) - key, color(key))
