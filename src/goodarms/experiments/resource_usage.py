"""The CPU time and memory of jobs. Each measures itself: Snakemake's `benchmark:` samples too rarely for short jobs."""

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
lazy import resource  # absent on Windows, where this module must still be importable

_LINE_PREFIX = "Usage: "


def format_duration(seconds: float) -> str:
    """Format `seconds` as an integer number of seconds, minutes or hours."""
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{round(seconds / 60)} min" if seconds < 3 * 3600 else f"{round(seconds / 3600):,} h"


def _measure_usage() -> dict[str, float]:
    """Return the CPU time and peak memory of this process and its terminated children."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "cpu_seconds": sum(usage.ru_utime + usage.ru_stime for usage in usages),
        "peak_megabytes": max(usage.ru_maxrss for usage in usages) / units_per_megabyte,
    }


def print_usage(**phase_seconds: float) -> None:
    """Print this job's resource usage and `phase_seconds`, as the last line of its log."""
    usage = _measure_usage() | phase_seconds
    print(_LINE_PREFIX + json.dumps({name: round(value, 2) for name, value in usage.items()}))


def format_total_usage(log_paths: Iterable[Path]) -> str:
    """Return a line with the CPU time of a local run, given the logs of its shards and traces."""
    lines = [line for path in log_paths for line in path.read_text(encoding="utf-8").splitlines()]
    usages = [json.loads(line.removeprefix(_LINE_PREFIX)) for line in lines if line.startswith(_LINE_PREFIX)]
    simulating, compiling = (sum(usage[phase] for usage in usages) for phase in ("simulating", "compiling"))
    total = _measure_usage()["cpu_seconds"]
    return (
        f"CPU time: {total:.0f} s, of which {simulating:.0f} s ({simulating / total:.1%}) simulating "
        f"and {compiling:.0f} s compiling or loading kernels"
    )
