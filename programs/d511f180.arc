# Swap gray and azure.
input |> recolor({gray: azure, azure: gray})
