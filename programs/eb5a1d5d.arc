# Shrink the nested rectangles until each ring is one cell thick.
squeeze(input)
