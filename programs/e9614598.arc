# Draw a green cross halfway between the two dots.
input |> stamp(object(cells(blue)), ".3./333/.3.")
