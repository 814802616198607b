# Draw the gray sign for the grid's color: a cross for blue, a T for red, a corner for green.
let stem = {blue: 1, red: 1, green: 2}[color(input, without: black)]
let bar = {blue: 1, red: 0, green: 2}[color(input, without: black)]
picture((3, 3), (r, c) => if r == bar or c == stem then gray else black)
