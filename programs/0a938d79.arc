# Draw a line across the grid through each dot, and repeat the pair of lines to the far end.
let dots = objects(input)
let onward = if width(input) > height(input) then right else down
let across = if onward == right then [up, down] else [left, right]
let lined = extend(input, dots, across)
lined
  |> copy(objects(lined), 2 * (size(dots) - 1) * onward, times: max([height(input), width(input)]))
