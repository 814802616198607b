# Turn every other column upside down.
input |> flip(filter(columns(input), each => left(each) % 2 == 1), vertical)
