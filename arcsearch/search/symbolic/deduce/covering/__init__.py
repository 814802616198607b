"""Turning a start into the goals by an ordered list of rules: where these masks meet, paint this source."""
