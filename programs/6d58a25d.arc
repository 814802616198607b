# Each speck under the roof draws a line from the roof down to the bottom.
let roof = largest(objects(input, connected8))
let sheltered = ray(roof, down) - roof
let specks = pixels(sheltered & filled(input))
input |> extend(specks, [up, down], until: roof)
