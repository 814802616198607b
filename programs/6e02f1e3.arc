# Draw a gray line: along the top for one color, falling for two, and rising for three.
let lines = {1: line((0, 0), (0, 2)), 2: line((0, 0), (2, 2)), 3: line((2, 0), (0, 2))}
blank(size(input), black) |> paint(lines[count(colors(everywhere()))], gray)
