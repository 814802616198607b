# Show in magenta the cells that are filled in either half.
overlay(split(input, (1, 2)), black) |> recolor({yellow: magenta, green: magenta})
