# Fill with red the inside of each rectangle that four yellow corners mark.
let tops_and_bottoms = between(cells(yellow), horizontal)
input |> paint(between(tops_and_bottoms, vertical), red)
