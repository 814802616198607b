"""Core knowledge: abstractions, attributes, relations and counting."""
