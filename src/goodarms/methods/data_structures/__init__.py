"""Incremental data structures and vectorized loops, which return the same result as the direct computation."""
