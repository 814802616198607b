# Mirror the figure to all four sides of the small X.
let pivot = find(objects(input, same_color), o => shape(o) == shape("1.1/.1./1.1"))
let figure = object(filled(input) - pivot)
input |> draw(map([horizontal, vertical, central], axis => reflect(figure, pivot, axis)))
