# A green cell next to a red one swallows it and turns azure.
input
  |> paint(cells(green) & near(cells(red), straight), azure)
  |> erase(cells(red) & near(cells(green), straight))
