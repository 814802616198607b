# Push each slanted frame one step right, except its base and the side cell just above its end.
let foot(frame: Object) = tip(frame, down) | tip(frame, right)
input |> move(map(objects(input, connected8), frame => object(frame - foot(frame))), right)
