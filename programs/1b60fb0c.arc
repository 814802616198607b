# Add in red the missing arm that makes the figure the same after a quarter turn.
input |> complete(object(cells(blue)), rotation, red)
