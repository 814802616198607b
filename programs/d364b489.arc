# Give each blue dot four neighbors: red above, azure below, orange left and magenta right.
input |> stamp(objects(input), ".2./716/.8.")
