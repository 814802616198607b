# Each diagonal pair of squares gets two azure squares, just beyond its empty corners.
let outward(notch: Object, pair: Object) = -toward(notch, reflect(notch, pair, central))
let beyond(notch: Object, pair: Object) = shift(notch, size(notch) * outward(notch, pair))
let squares(pair: Object) = map(parts(box(pair) - pair), notch => beyond(notch, pair))
input |> mark(objects(input, connected8), squares, azure)
