"""The primitives, one module a topic. `dsl.table` gathers them."""
