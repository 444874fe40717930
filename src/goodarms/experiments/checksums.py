"""File checksums, and those that the RO-Crate of a results directory records."""

import hashlib
import json
from pathlib import Path
from urllib.parse import unquote

from goodarms.exceptions import DataError

CRATE_NAME = "ro-crate-metadata.json"


def compute_sha256(path: Path) -> str:
    """Return the SHA-256 digest of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_checksums(results_directory: Path) -> dict[str, str]:
    """Return the crate's checksums by file name. Raise DataError if the crate is absent or unreadable."""
    path = results_directory / CRATE_NAME
    try:
        graph = json.loads(path.read_text(encoding="utf-8"))["@graph"]
        files = [entity for entity in graph if "File" in entity["@type"]]
        checksums = {unquote(file["@id"]): file["sha256"] for file in files}
    except FileNotFoundError:
        raise DataError(
            f"{results_directory} has no {CRATE_NAME}; the pipeline's default target writes it"
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} is damaged: {error!r}") from None
    if not checksums:
        raise DataError(f"{path} lists no file")
    return checksums
