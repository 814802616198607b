# Enlarge the figure to fill the red frame, and cut the frame out.
let frame = cells(red)
let figure = object(filled(input) - frame)
input |> resize(figure, size(frame) - 2, to: position(frame) + 1) |> crop(frame)
