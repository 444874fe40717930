"""Unoptimized reference implementations of the rules, written from the papers and the docs.

They share no logic with goodarms. `comparison` runs them against its compiled kernels.
"""
