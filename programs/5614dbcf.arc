# Reduce each three by three block to its main color, ignoring the gray specks.
summarize(split(erase(input, cells(gray)), (3, 3)))
