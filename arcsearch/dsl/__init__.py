"""The DSL's meaning: types, primitives, checker and interpreter."""
