"""Run one algorithm: the trial state, the rule protocol, the loop and the random streams."""
