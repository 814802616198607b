# Paint the tallest bar blue and the shortest red, and erase the rest.
let background = black
let bars = objects(input)
input |> erase(bars) |> recolor(largest(bars), blue) |> recolor(smallest(bars), red)
