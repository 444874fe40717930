"""Fit a reward model to a `Table`, and convert the table to an instance for simulation."""
