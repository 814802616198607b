# From the foot of the bar, draw a red diagonal and a yellow floor.
let foot = object(tip(filled(input), down))
input |> extend(foot, up_right, red) |> extend(foot, right, yellow)
