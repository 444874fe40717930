"""The report of a run: the HTML page, the claims, the comparison with the expected run, provenance and verification."""
