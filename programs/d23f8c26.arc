# Keep only the middle column.
input |> select(columns(input)[width(input) / 2])
