# Keep the solid rectangle and erase the noise.
let blocks = map(colors(input), each => largest_rect(cells(each), min_side: 2))
input |> select(largest(blocks, by: block => area(block)))
