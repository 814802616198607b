# Continue the pattern to twice the width.
input |> unit() |> wallpaper(size(input) * (1, 2))
