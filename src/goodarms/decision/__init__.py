"""From a user's table to a verdict: what `goodarms decide` computes. docs/deciding.md is the guide."""

from goodarms.decision.api import decide_table
from goodarms.decision.result import TableDecision

__all__ = ["TableDecision", "decide_table"]
