# Copy the one panel that has a pattern into every panel.
let rooms = panels(input, yellow)
input |> stamp(rooms, largest(rooms, by: room => area(room & filled(input))))
