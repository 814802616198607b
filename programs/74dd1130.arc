# Mirror the grid in its main diagonal.
flip(input, diagonal)
