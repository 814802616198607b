# Cut out the figure with the azure mark, and paint the mark over.
let marked = find(objects(input, multicolor8), o => azure in colors(o))
recolor(marked, color(marked))
