"""Grids, puzzles, task files, errors and limits."""
