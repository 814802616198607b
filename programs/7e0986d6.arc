# Remove the specks: those on a rectangle take its color, and the others vanish.
let specks = cells(colors(input)[-1])
let blocks = filled(input) - specks
let embedded = specks & near(blocks, [left, right]) & near(blocks, [up, down])
input |> erase(specks) |> paint(embedded, color(blocks))
