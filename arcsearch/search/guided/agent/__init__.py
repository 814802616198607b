"""A model that works in a confined IPython session until it has a program."""
