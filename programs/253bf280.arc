# Join with green the azure dots that share a row or a column.
input |> paint(between(cells(azure)), green)
