"""Check the files of a results directory against their recorded checksums."""

from collections.abc import Iterator
from pathlib import Path

from goodarms.experiments.checksums import compute_sha256


def find_damaged_files(results_directory: Path, checksums: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the name and the status of each file that does not match `checksums`."""
    for name, checksum in checksums.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            yield name, "outside the directory"
        elif not (results_directory / name).is_file():
            yield name, "missing"
        elif compute_sha256(results_directory / name) != checksum:
            yield name, "changed"


def list_unrecorded_exhibits(results_directory: Path, checksums: dict[str, str]) -> list[str]:
    """Return the figures and tables that are not in `checksums`, such as those of an earlier run."""
    paths = [path for name in ("figures", "tables") for path in (results_directory / name).glob("[!.]*")]
    return sorted({path.relative_to(results_directory).as_posix() for path in paths} - checksums.keys())
