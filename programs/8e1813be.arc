# Pack the colored lines, in their order, into a square as large as the gray one.
let lines = objects(erase(input, cells(gray)), same_color)
summarize(lines) |> resize(size(cells(gray)))
