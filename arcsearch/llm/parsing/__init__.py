"""Programs, plans and grids, out of replies as models write them."""
