# Ring each dot: green with magenta, azure with yellow, red with blue.
let ring = {green: magenta, azure: yellow, red: blue}
input |> mark(objects(input), dot => halo(dot), dot => ring[color(dot)])
