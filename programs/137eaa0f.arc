# Lay the pieces over one another so that their gray cells meet.
overlay(map(pixels(cells(gray)), pin => crop(input, pin, margin: 1)))
