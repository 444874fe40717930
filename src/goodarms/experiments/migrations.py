"""Identify the files of a legacy results directory: one from version 0.1.0 or 0.2.0, which has no manifest.

The names in this module are those that these versions wrote, and must not follow later renames.
"""

import json
from contextlib import suppress
from pathlib import Path

from goodarms.exceptions import DataError
from goodarms.experiments.checksums import CRATE_NAME, compute_sha256, read_checksums

_PLAN_NAME, _RECORD_NAME, _REPORT_NAME = "instances/plan.pickle", "run.json", "report.html"
_PLAN_MODULE = b"goodarms.pipeline.plan"
# All outputs but the report and the crate.
_OUTPUT_PATTERNS = (
    _RECORD_NAME,
    *(f"figures/*.{suffix}" for suffix in ("pdf", "png")),
    *(f"tables/*.{suffix}" for suffix in ("csv", "md", "tex")),
    "tables/trials.parquet",
    "notebooks/*.ipynb",
    "traces/*.npz",
    "instances/traces/*.json",
    "provenance/workflow/**",
)
_LOG_PATTERNS = ("logs/*.log", "logs/notebooks/*.log", "logs/trace/*.log", "logs/traced_instance/*.log")


def read_legacy_run_id(directory: Path) -> str | None:
    """Return the id of the last run in `directory`, or None if neither a run.json nor a plan identifies one."""
    with suppress(OSError, ValueError):
        match json.loads((directory / _RECORD_NAME).read_bytes()):
            case {"id": str(run_id), "seed": _, "reduced": _, "config": {"experiments": _}}:
                if run_id.isalnum():
                    return run_id
    with suppress(OSError):
        if _PLAN_MODULE in (directory / _PLAN_NAME).read_bytes():
            return "unknown"
    return None


def read_legacy_checksums(directory: Path) -> dict[str, str]:
    """Return the checksums in the crate of `directory` that are still valid, by file name."""
    with suppress(OSError, DataError):
        checksums = read_checksums(directory)
        if {_RECORD_NAME, _REPORT_NAME} <= checksums.keys():
            # A later run with the target `papers` or `tables` replaces files, but not the report or the crate.
            if checksums[_RECORD_NAME] != compute_sha256(directory / _RECORD_NAME):
                checksums = {_REPORT_NAME: checksums[_REPORT_NAME]}
            return checksums | {CRATE_NAME: compute_sha256(directory / CRATE_NAME)}
    return {}


def scan_legacy_files(directory: Path) -> dict[Path, str | None]:
    """Return the files that a legacy run may have written, with their checksums. Logs and the plan have None."""
    return {
        path: compute_sha256(path) if pattern in _OUTPUT_PATTERNS else None
        for pattern in (*_OUTPUT_PATTERNS, *_LOG_PATTERNS, _PLAN_NAME)
        for path in filter(Path.is_file, directory.glob(pattern))
    }
