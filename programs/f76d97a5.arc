# The gray cells take the other color, and that color turns black.
let other = color(~cells(gray))
input |> recolor({gray: other, other: black})
