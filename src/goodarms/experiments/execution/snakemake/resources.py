"""The resource requests of jobs, which grow with each `attempt`."""

import math


def compute_runtime_minutes(estimated_seconds: float, attempt: int) -> int:
    """Return a time limit with a margin for compilation and for a slow machine."""
    return attempt * math.ceil(5 + 10 * estimated_seconds / 60)


def compute_memory_megabytes(base_megabytes: int, extra_bytes: int, attempt: int) -> int:
    """Return a memory limit."""
    return attempt * math.ceil(base_megabytes + extra_bytes / 1e6)
