# One cell for each band of color, in the bands' order and direction.
let first_row = squeeze(rows(input)[0])
let first_column = squeeze(columns(input)[0])
if width(first_row) > height(first_column) then first_row else first_column
