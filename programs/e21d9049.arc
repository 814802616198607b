# Repeat each arm of the cross along its own row or column.
let across = largest(rows(input), by: each => area(each & filled(input))) & filled(input)
let upright = largest(columns(input), by: each => area(each & filled(input))) & filled(input)
input
  |> copy(object(across), [width(across) * left, width(across) * right], times: width(input))
  |> copy(object(upright), [height(upright) * up, height(upright) * down], times: height(input))
