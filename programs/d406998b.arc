# Turn the gray cells green in every second column, counting from the right.
input |> paint(cells(gray) & where((r, c) => (right(input) - c) % 2 == 0), green)
