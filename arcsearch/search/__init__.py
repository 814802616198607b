"""Every way to find a program, with verification, budgets and ranking."""
