# Reduce each stripe to one cell.
squeeze(input)
