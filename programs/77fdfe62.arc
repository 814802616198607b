# Cut out the figure inside the blue lines, each quarter in the color of its corner.
let figure = crop(input, everywhere(), margin: -2)
let palette = summarize(pixels(corners(everywhere())))
figure |> paint(cells(azure, figure), resize(palette, size(figure)))
