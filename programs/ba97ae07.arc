# Bring the band that lies underneath to the front.
let under = commonest(objects(input, background: black), by: color)
input |> paint(box(under), color(under[0]))
