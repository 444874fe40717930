"""Checks that a table's numbers are separate results, and not totals, row numbers, codes or heterogeneous batches.

Valid numbers can add up by coincidence, so each check rejects only a match that is improbable.
docs/checks.md has the false rejection rates.
"""
