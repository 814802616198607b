"""Object rules: each module deduces one family of actions, its details and its guard from the outputs."""
