# Keep only the panel with the yellow cell, and move it to the panel that this cell's place names.
let rooms = panels(input, gray)
let key = find(rooms, room => yellow in colors(room))
let spot = position(cells(yellow)) - position(key)
input |> paint(rooms, black) |> copy(key, to: spot * (size(key) + 1))
