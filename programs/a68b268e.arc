# Stack the four panels, earlier ones on top.
overlay(reverse(panels(input)))
