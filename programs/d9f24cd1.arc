# Red lines grow upward, and step to the right when a gray cell is in the way.
let rising(reds: Mask) = shift(reds, up) - cells(gray)
let dodging(reds: Mask) = shift(reds & shift(cells(gray), down), right)
input |> paint(settle(cells(red), reds => reds | rising(reds) | dodging(reds)), red)
