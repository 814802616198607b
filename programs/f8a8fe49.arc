# Mirror each gray figure out through the back of the nearer red bracket.
let brackets = parts(cells(red))
let figures = parts(cells(gray), diagonal: true)
let back(bracket: Object) = largest_rect(bracket)
input
  |> erase(figures)
  |> draw(map(figures, o => reflect(o, back(smallest(brackets, by: b => distance(o, back(b)))))))
