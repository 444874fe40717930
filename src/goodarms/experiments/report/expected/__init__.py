"""The expected run, whose summary.csv is in this directory, and the comparison of another run with it."""
