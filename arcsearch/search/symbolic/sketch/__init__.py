"""Filling the typed holes of a sketch."""

from arcsearch.search.symbolic.sketch.filling import fill

__all__ = ["fill"]
