# The upper bar shoots azure at each dot, which turns yellow; the lower bar shoots in the same rows.
let bars = parts(cells(red))
let dots = pixels(cells(azure))
let echoes = map(dots, dot => object(shift(dot, (top(bars[1]) - top(bars[0]), 0))))
input
  |> extend(dots, dot => toward(dot, bars[0]), until: bars)
  |> recolor(dots, yellow)
  |> paint(echoes, azure)
  |> extend(echoes, [left, right], azure, until: bars)
