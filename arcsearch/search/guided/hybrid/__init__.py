"""The search and a model, each finishing what the other began."""
