# Lay the four three-by-three corners over one another.
let spare = size(input) - 3
overlay(map([(0, 0), (0, 1), (1, 0), (1, 1)], corner => crop(input, rect(corner * spare, (3, 3)))))
