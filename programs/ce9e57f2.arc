# The lower half of each bar, rounded down, turns azure.
input |> mark(objects(input), bar => bar & shift(bar, (height(bar) + 1) / 2 * down), azure)
