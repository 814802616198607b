# Replace each gray dot with a ring of gray corners and blue sides.
input |> stamp(objects(input), "515/101/515")
