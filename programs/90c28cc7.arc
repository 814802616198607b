# Cut out the patchwork and reduce each patch to one cell.
input |> crop(filled(input, black)) |> squeeze()
