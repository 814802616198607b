# Mirror the dots into all four corners; those off the diagonals run on as dotted lines.
let mirrored = overlay([input] + map([horizontal, vertical, central], axis => flip(input, axis)))
let quarter = crop(mirrored, rect((0, 0), size(input) / 2 + 1))
let dots = filter(pixels(filled(quarter), quarter), dot => top(dot) != left(dot))
let onward(dot: Object) = if left(dot) > top(dot) then right else down
let dotted = overlay([mirrored, extend(quarter, dots, onward, dot => [clear, color(dot)])])
overlay(orientations(dotted))
