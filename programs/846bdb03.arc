# Put the figure in the frame, mirrored if need be so that each color is next to its own side.
let frame = crop(input, cells(yellow))
let figure = object(filled(input) - box(cells(yellow)))
let faces_its_side = left(figure & cells(frame[(1, 0)])) == left(figure)
frame |> draw(place(if faces_its_side then figure else flip(figure, horizontal), (1, 1)))
