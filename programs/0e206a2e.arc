# Move each figure, turned or mirrored, onto the loose cells that match its marks.
let figures = filter(objects(input, multicolor4), o => color(input) in colors(o) and area(o) > 3)
input |> erase(figures) |> imitate(filled(input) - figures, figures, turn: true)
