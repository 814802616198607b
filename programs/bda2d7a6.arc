# Pass the rings' colors one step inward; the last color comes round to the outside.
let order = distinct(map(objects(input, regions4), color))
input |> recolor(table(order, map(order, each => order[index(each, order) - 1])))
