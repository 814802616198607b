# Within the azure patch, blue turns green.
input |> paint(box(cells(azure)) & cells(blue), green)
