# Figures that branch turn red, U shapes magenta and L shapes blue.
let branches(o: Object) = not empty(o & near(o, straight, at_least: 3))
let is_cup(o: Object) = not empty(between(o) - o)
input
  |> recolor(objects(input), o => if branches(o) then red else if is_cup(o) then magenta else blue)
