# The red bars rise into the slots above them.
input |> slide(pixels(cells(red)), up)
