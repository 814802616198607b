# Each diagonal pair of squares gets two azure squares, just beyond its empty corners.
let notches(pair: Object) = parts(box(pair) - pair)
let beyond(pair: Object, notch: Object) = shift(
  notch, size(notch) * toward(reflect(notch, pair, central), notch)
)
let squares(pair: Object) = map(notches(pair), notch => beyond(pair, notch))
input |> mark(objects(input, connected8), squares, azure)
