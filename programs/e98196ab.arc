# Lay the two halves over each other.
overlay(split(input, (2, 1)))
