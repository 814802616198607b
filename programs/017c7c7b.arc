# Continue the pattern down to nine rows, in red.
unit(input) |> wallpaper((9, width(input))) |> recolor({blue: red})
