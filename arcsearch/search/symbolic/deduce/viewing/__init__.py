"""Views of the input that have the goals' size."""
