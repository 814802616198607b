# Show the cell at the center of the solid three by three block.
input |> crop(interior(filled(input)))
