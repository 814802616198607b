# Move into each hole of the gray blocks the piece of the same shape; the commonest color is noise.
let loose = objects(erase(input, cells(gray)))
input |> plug(loose - commonest(loose, by: color), enclosed(cells(gray)))
