# Red cells draw their columns; green and blue cells draw their rows on top.
input
  |> extend(pixels(cells(red)), [up, down])
  |> extend(pixels(cells(green) | cells(blue)), [left, right])
