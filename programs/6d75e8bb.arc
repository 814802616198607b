# Complete the figure to a rectangle with red.
input |> complete(object(cells(azure)), solid, red)
