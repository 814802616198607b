# List the colors in a column, most frequent first, leaving out the commonest.
let shades = colors(input, without: black)
join(map(shades - shades[0], shade => blank((1, 1), shade)), vertical)
