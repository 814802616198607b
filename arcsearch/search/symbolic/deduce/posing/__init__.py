"""Smaller problems whose solution solves a larger one. Each comes with the signs that tell how promising it is."""
