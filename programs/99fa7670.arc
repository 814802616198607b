# Each dot runs to the right edge, and then down until it meets the next line.
let lined = extend(input, objects(input), right)
lined |> extend(objects(lined), down, start: each => tip(each, right), until: filled(lined))
