# Each red dot shoots at the azure lines next to it, and each hit is ringed with azure.
let lines = cells(azure)
let aims(dot: Object) = filter(straight, way => not empty(ray(dot, way) & lines))
let input = extend(input, pixels(cells(red)), aims, until: lines)
let hits = near(cells(red), straight) & lines
input |> paint(hits, red) |> paint(halo(hits), azure)
