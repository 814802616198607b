# Swap blue with gray, red with magenta, green with yellow, and azure with maroon.
let firsts = [blue, red, green, azure]
let seconds = [gray, magenta, yellow, maroon]
input |> recolor(table(firsts + seconds, seconds + firsts))
