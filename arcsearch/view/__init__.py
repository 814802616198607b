"""Pictures of grids, differences and traces."""
