# Restore the cells under the yellow patches from the symmetry.
input |> repair(cells(yellow), symmetry)
