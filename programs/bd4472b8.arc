# Below the gray line, draw stripes in the colors of the top row, over and over.
let stripes = flip(rows(input)[0], diagonal)
input |> paint(cells(black), wallpaper(stripes, size(input), offset: (2, 0)))
