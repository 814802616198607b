# Copy the colored pattern onto each gray rectangle.
input |> stamp(parts(cells(gray)), object(~cells(black) - cells(gray)))
