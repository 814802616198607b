# Each dot runs to the right edge, in its own color and gray by turns.
input |> extend(objects(input), right, dot => [gray, color(dot)])
