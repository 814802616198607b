# Paint red where the columns of the top marks cross the rows of the right marks.
input |> paint(ray(tip(cells(gray), up), down) & ray(tip(cells(gray), right), left), red)
