# Extend the azure stub down its column and the red one along its row; they cross in yellow.
let along(stub: Object) = if color(stub) == azure then [up, down] else [left, right]
input |> extend(objects(input), along, crossing: yellow)
