# Continue the pattern over the plain margin, and shift it one cell to the left.
let margin = cells(input[(bottom(input), right(input))])
input |> crop(~margin) |> unit() |> wallpaper(size(input), offset: left)
