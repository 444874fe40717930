"""The effects of the errata in the papers' programs."""
