# Stack the three panels, earlier ones on top.
overlay(reverse(panels(input, red)))
