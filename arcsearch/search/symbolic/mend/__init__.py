"""Repairing a program that nearly fits."""

from arcsearch.search.symbolic.mend.mending import mend

__all__ = ["mend"]
