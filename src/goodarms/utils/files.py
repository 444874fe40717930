"""Atomic file writes: a killed process or a full disk never leaves a truncated file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from uuid import uuid4

UUID_PATTERN = "[0-9a-f]" * 32  # the glob pattern of `uuid4().hex`


@contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file, and rename it to `path` once it is complete and synced."""
    # Process ids are not unique across a cluster's nodes.
    partial_path = path.with_name(f"{path.name}.{uuid4().hex}.partial")
    try:
        with partial_path.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)


def delete_partial_files(directory: Path) -> None:
    """Delete the temporary files of killed `write_atomically` calls under `directory`."""
    for path in directory.rglob(f"*.{UUID_PATTERN}.partial"):
        path.unlink(missing_ok=True)
