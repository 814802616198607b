# Each blue cell drops to the bottom row.
input |> move(pixels(cells(blue)), to: dot => (bottom(input), left(dot)))
