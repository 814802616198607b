# Turn magenta red.
input |> recolor({magenta: red})
