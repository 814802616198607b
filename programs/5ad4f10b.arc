# Shrink the large figure to three by three, in the color of the specks.
let hue = color(largest(objects(input)))
let figure = crop(select(input, cells(hue)), cells(hue))
figure |> resize((3, 3)) |> recolor({hue: (colors(input) - hue)[0]})
