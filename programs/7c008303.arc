# Cut out the green figure, each quarter in the color of the matching cell of the small key.
let blocks = parts(~cells(azure))
let figure = crop(input, largest(blocks))
figure |> paint(cells(green, figure), resize(smallest(blocks), size(figure)))
