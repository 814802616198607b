# The blue ball bounces upward between the side walls, on an azure background.
let lap = 2 * (width(input) - 1)
picture(size(input), (r, c) => if (bottom(input) - r) % lap in [c, lap - c] then blue else azure)
