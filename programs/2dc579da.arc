# Cut out the panel that holds the odd cell.
input |> crop(largest(panels(input), by: panel => count(colors(panel))))
