# Restore what the maroon patches hide from the pattern's symmetry.
input |> repair(cells(maroon), symmetry)
