# Replace the red dot with four diagonal neighbors: green, magenta, azure and orange.
input |> erase(cells(red)) |> stamp(pixels(cells(red)), "3.6/.../8.7")
