# Mirror the azure figure to the side that the yellow arrow points to.
let arrow = cells(yellow)
let way = if left(tip(arrow, up)) == left(arrow) then left else right
input |> flip(object(cells(azure)), side: way, keep: true)
