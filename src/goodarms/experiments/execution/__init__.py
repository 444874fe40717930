"""The jobs of a run, and the locking and protection of its results directory."""
