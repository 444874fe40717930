"""Stopping rules, each with the problems for which its proof holds."""
