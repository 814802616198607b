# The green cell takes one step toward the yellow one.
input |> move(object(cells(green)), toward(cells(green), cells(yellow)))
