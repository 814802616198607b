# Ring the crossing of the two lines with yellow.
let crossing = near(~cells(black), straight, at_least: 4)
input |> paint(halo(crossing), yellow)
