# Cut the plain rectangle out of the noise; each odd cell in it draws its row and column.
let field = largest(objects(input, regions4))
let card = crop(input, fits(field, (3, 3)))
let background = color(field)
card |> extend(objects(card), straight)
