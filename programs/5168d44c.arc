# Move the red ring on to the next green dot, to the right or downward.
let way = if width(cells(green)) > 1 then right else down
input |> move(parts(cells(red)), 2 * way)
