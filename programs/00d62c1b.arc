# Paint yellow whatever the green walls enclose.
input |> paint(enclosed(cells(green)), yellow)
