"""Solvers in which a language model proposes the programs."""
