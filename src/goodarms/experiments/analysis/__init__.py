"""Analysis of a finished run, shared by the suites: reading results, ratios, hypothesis tests and typesetting."""
