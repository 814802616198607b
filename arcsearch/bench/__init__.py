"""Submissions, scoring, resumable runs and their reports."""
