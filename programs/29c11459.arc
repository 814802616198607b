# The dots at the ends of a row grow toward each other and meet in a gray cell.
let meetings = map(parts(between(filled(input), horizontal)), span => object(middle(span)))
input |> extend(objects(input), [left, right], until: meetings) |> paint(meetings, gray)
