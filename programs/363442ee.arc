# Stamp the tile from the top-left corner on each blue dot.
let sample = crop(input, rect((0, 0), (3, 3)))
input |> stamp(pixels(cells(blue) & ray(cells(gray), right)), sample)
