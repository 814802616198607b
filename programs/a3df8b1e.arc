# The blue ball bounces upward between the side walls.
let lap = 2 * (width(input) - 1)
input |> paint(where((r, c) => (bottom(input) - r) % lap in [c, lap - c]), blue)
