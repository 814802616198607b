# Replace each blue ring with a red cross.
let rings = filter(objects(input), o => holes(o) == 1)
input |> erase(rings) |> stamp(rings, ".2./222/.2.")
