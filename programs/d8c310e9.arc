# Continue the pattern to the right edge.
input |> repair(where((r, c) => c > right(filled(input))), period)
