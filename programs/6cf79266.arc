# Paint blue each three by three square that is still all black, in reading order.
let free(spot: Object, grid: Grid) = empty(spot - cells(black, grid))
let claim(grid: Grid, spot: Object) = if free(spot, grid) then paint(grid, spot, blue) else grid
input |> fold(matches(blank((3, 3), black)), claim)
