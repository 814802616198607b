"""The DSL's syntax: grammar, parser, tree and printer."""
