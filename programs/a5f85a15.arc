# Paint every second cell of each diagonal yellow.
let starts = map(objects(input, connected8), o => object(tip(o, up)))
input |> extend(starts, down_right, [yellow, clear])
