"""Reports on runs: the figures, and their layout for the terminal, a page and a paper."""
