# Move the cross down and left by as many cells as the gray bar has, and erase the bar.
input |> erase(cells(gray)) |> shift(area(cells(gray)) * down_left, wrap: true)
