# Complete each yellow figure to a square with orange.
input |> complete(objects(input, connected8), solid, orange)
