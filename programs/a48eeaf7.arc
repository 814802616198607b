# Each gray dot slides up against the red block.
input |> slide(pixels(cells(gray)), dot => toward(dot, cells(red)))
