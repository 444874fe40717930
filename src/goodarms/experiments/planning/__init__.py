"""Expand a config into cells, and assign the missing trials to shards."""
