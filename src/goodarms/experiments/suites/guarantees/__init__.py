"""Empirical tests of the error guarantees, to detect a faulty proof or implementation."""
