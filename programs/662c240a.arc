# Keep the block that is not symmetric about its diagonal.
find(split(input, (3, 1)), block => not symmetric(block, diagonal))
