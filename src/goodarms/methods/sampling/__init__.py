"""Sampling rules: generators that yield the next arm to pull. Each module also declares its algorithm."""
