"""The source of the goodarms installation, and the versions of its dependencies."""

import json
import platform
import re
from importlib import metadata
from typing import Any


def read_direct_url() -> dict[str, Any]:
    """Return the direct_url.json of goodarms (PEP 610). It is empty after an installation from an index."""
    return json.loads(metadata.distribution("goodarms").read_text("direct_url.json") or "{}")


def get_package_versions() -> dict[str, str]:
    """Return the versions of Python, goodarms and its transitive dependencies, by name."""
    versions, pending = {}, ["goodarms"]
    while pending:
        try:
            distribution = metadata.distribution(pending.pop())
        except metadata.PackageNotFoundError:
            continue  # required only on another platform
        if (name := distribution.name.lower()) not in versions:
            versions[name] = distribution.version
            for requirement in distribution.requires or ():
                if "extra" not in requirement.partition(";")[2]:
                    pending.append(re.split(r"[^\w.-]", requirement)[0])
    return {"python": platform.python_version(), **dict(sorted(versions.items()))}
