# The specks turn gray and fall onto the gray band.
let specks = pixels(filled(input) - cells(gray))
input |> slide(specks, speck => toward(speck, cells(gray))) |> recolor({color(specks[0]): gray})
