# Repeat the band upward and downward over the whole grid.
let band = filled(input)
input |> crop(band) |> wallpaper(size(input), offset: position(band))
