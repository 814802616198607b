# Move the colored figure onto each of its azure silhouettes.
let figure = object(filled(input) - cells(azure))
input |> erase(figure) |> stamp(parts(cells(azure)), figure)
