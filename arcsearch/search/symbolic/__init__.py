"""The search that needs no model."""
