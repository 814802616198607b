"""Submissions and scoring."""
