# Complete the figure by laying its four quarter turns over each other.
let figure = object(filled(input))
overlay(map([0, 90, 180, 270], degrees => rotate(input, figure, degrees)))
