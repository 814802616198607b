# Blue floods all the black that it can reach.
input |> paint(flood(cells(blue), cells(black)), blue)
