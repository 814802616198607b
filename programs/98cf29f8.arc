# The block on a tether is pulled up against the plain rectangle, and the tether vanishes.
let anchor = find(objects(input), o => empty(box(o) - o))
let block = object(fits(filled(input) - anchor, (2, 2)))
input |> select(anchor | block) |> slide(block, toward(block, anchor))
