"""Track which files of a results directory the pipeline wrote, so that it overwrites no others.

Shards, datasets and the job specs and logs of shards are named by a content hash, and need no entry.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from snakemake.exceptions import WorkflowError

from goodarms.experiments.checksums import compute_sha256
from goodarms.experiments.migrations import read_legacy_checksums, read_legacy_run_id, scan_legacy_files
from goodarms.utils.files import write_atomically

MANIFEST_NAME = ".goodarms-manifest.json"
PLAN_NAME = "instances/plan.pickle"
_MAX_LISTED_CONFLICTS = 10


class OutputConflictError(WorkflowError):
    """An output path holds a file that the pipeline did not write, or that was modified since."""


class ManifestEntry(NamedTuple):
    """A file that the pipeline wrote."""

    run_id: str | None
    checksum: str | None  # None for a log, and for an output whose job has not ended


class Manifest:
    """The files that the pipeline wrote in `directory`, by relative name."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.run_id: str | None = None  # of the last run that started here
        self.entries: dict[str, ManifestEntry] = {}
        self.is_legacy = False
        try:
            content = json.loads((directory / MANIFEST_NAME).read_bytes())
            self.entries = {name: ManifestEntry(*entry) for name, entry in content["files"].items()}
            self.run_id = content["run_id"]
        except FileNotFoundError, ValueError:
            if run_id := read_legacy_run_id(directory):
                self.run_id, self.is_legacy = run_id, True
                checksums = read_legacy_checksums(directory)
                self.entries = {name: ManifestEntry(run_id, checksum) for name, checksum in checksums.items()}

    def start_run(self, run_id: str) -> None:
        """Attribute the files that are written from now on to `run_id`."""
        self.run_id, self.is_legacy = run_id, False
        self.claim_paths([self.directory / PLAN_NAME])

    def validate_paths(self, paths: Iterable[Path]) -> None:
        """Raise OutputConflictError if any of `paths` exists and is not as the pipeline wrote it."""
        conflicts = [f"  {path}: {reason}" for path in sorted(paths) if (reason := self._find_conflict(path))]
        if conflicts:
            if len(conflicts) > _MAX_LISTED_CONFLICTS:
                conflicts[_MAX_LISTED_CONFLICTS:] = [f"  and {len(conflicts) - _MAX_LISTED_CONFLICTS} more"]
            remedy = "Move or delete them, or choose another directory with --config results=DIRECTORY."
            raise OutputConflictError(
                "\n".join(["Stopped, so as not to overwrite or delete these files:", *conflicts, remedy])
            )

    def claim_paths(self, paths: Iterable[Path]) -> None:
        """Register `paths` before they are written, so that a killed job's files are still recognised."""
        paths = list(paths)
        self.validate_paths(paths)
        self.entries |= {self._get_name(path): ManifestEntry(self.run_id, None) for path in paths}
        self._write_file()

    def record_outputs(self, paths: Iterable[Path]) -> None:
        """Store the checksums of the outputs of a job that has ended."""
        for path in paths:
            if path.is_file():
                self.entries[self._get_name(path)] = ManifestEntry(self.run_id, compute_sha256(path))
            else:
                self.entries.pop(self._get_name(path), None)
        self._write_file()

    def adopt_legacy_files(self) -> None:
        """Add the files that a version without a manifest may have written. Archive them before any job runs."""
        for path, checksum in scan_legacy_files(self.directory).items():
            self.entries.setdefault(self._get_name(path), ManifestEntry(self.run_id, checksum))

    def _find_conflict(self, path: Path) -> str | None:
        if not os.path.lexists(path):
            return None
        entry = self.entries.get(self._get_name(path))
        if entry is None or not path.is_file():
            return "not recorded as written by goodarms"
        if entry.checksum is not None and entry.checksum != compute_sha256(path):
            return "modified since goodarms wrote it"
        return None

    def _get_name(self, path: Path) -> str:
        return path.relative_to(self.directory).as_posix()

    def _write_file(self) -> None:
        with write_atomically(self.directory / MANIFEST_NAME) as file:
            file.write(json.dumps({"run_id": self.run_id, "files": self.entries}, sort_keys=True).encode())
