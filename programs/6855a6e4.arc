# Flip each gray figure over the back of its red bracket, so that it lands inside.
let figures = parts(cells(gray), diagonal: true)
let back(figure: Object) = tip(cells(red), toward(cells(red), figure))
input |> erase(figures) |> draw(map(figures, figure => reflect(figure, back(figure))))
