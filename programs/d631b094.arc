# Line up the filled cells in one row.
join(pixels(filled(input)), horizontal)
