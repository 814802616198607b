# Every cell falls as far as it can.
input |> slide(pixels(filled(input)), down)
