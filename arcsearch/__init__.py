"""Solve ARC tasks with readable programs, verified on the training pairs."""
