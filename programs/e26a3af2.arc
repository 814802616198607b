# Clean the stripes: each row, or each column, takes its most common color.
let by_rows = recolor(input, rows(input), each => color(each))
let by_columns = recolor(input, columns(input), each => color(each))
largest([by_rows, by_columns], by: cleaned => area(same(cleaned, input)))
