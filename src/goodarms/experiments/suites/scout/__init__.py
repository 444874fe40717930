"""Scout against the baselines, on both papers' grids and on random instances."""
