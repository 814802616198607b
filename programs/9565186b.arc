# Keep the most common color, and paint all else gray.
input |> paint(~cells(color(everywhere())), gray)
