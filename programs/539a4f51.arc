# Continue the nested corners to twice the size, repeating their colors.
let side = width(filled(input, black))
picture(size(input) * 2, (r, c) => input[(0, max([r, c]) % side)])
