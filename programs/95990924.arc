# Put blue, red, green and yellow at the four corners of each gray square.
input |> stamp(objects(input), "1..2/..../..../3..4")
