# Fill each room with the color that its dot stands for.
let meaning = {blue: magenta, red: orange, green: azure, yellow: maroon}
input |> recolor(parts(~cells(gray)), room => meaning[input[center(room)]])
