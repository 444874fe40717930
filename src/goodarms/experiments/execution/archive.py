"""Copy the outputs of the last run to `archive/`, before another run replaces them."""

import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from goodarms.exceptions import DataError
from goodarms.experiments.checksums import CRATE_NAME, read_checksums
from goodarms.experiments.execution.manifest import PLAN_NAME, Manifest


def archive_last_run(manifest: Manifest) -> Path | None:
    """Copy the last run to `archive/TIME_ID`, and return that directory, or None if the run left no result."""
    directory = manifest.directory
    names = {name for name, entry in manifest.entries.items() if entry.run_id == manifest.run_id}
    names.discard(PLAN_NAME)
    if CRATE_NAME in names:
        with suppress(DataError):  # a damaged crate is copied as it is
            names |= read_checksums(directory).keys()
    paths = [Path(name) for name in names if (directory / name).is_file()]
    paths = [path for path in paths if not path.is_absolute() and ".." not in path.parts]
    if not any(path.parts[0] in ("tables", "figures", "notebooks", "report.html") for path in paths):
        return None
    end_time = datetime.fromtimestamp(max((directory / path).stat().st_mtime for path in paths))
    destination = directory / "archive" / f"{end_time:%Y-%m-%d_%H%M%S}_{manifest.run_id}"
    if not destination.exists():
        destination.parent.mkdir(exist_ok=True)
        # The rename makes the directory appear only when it is complete.
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=destination.parent) as temporary_directory:
            staging_directory = Path(temporary_directory, destination.name)
            for path in paths:
                _copy_file(directory / path, staging_directory / path, is_immutable=path.parts[0] == "shards")
            staging_directory.rename(destination)
    return destination


def _copy_file(source: Path, destination: Path, is_immutable: bool) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if is_immutable:
        with suppress(OSError):  # not every file system has hard links
            destination.hardlink_to(source)
            return
    shutil.copy2(source, destination)
