"""Algorithms exactly as a paper ran them, errata included. Each module has one paper's PRESETS."""
