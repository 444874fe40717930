"""Describe the running Python as a conda environment, for `--software-deployment-method conda`.

A static file is insufficient: jobs must run the same code that planned them, and Snakemake copies the file elsewhere.
"""

import json
from pathlib import Path

from goodarms.exceptions import GoodarmsError
from goodarms.experiments.installation import get_package_versions, read_direct_url
from goodarms.experiments.project import IS_CHECKOUT, PROJECT_DIRECTORY


class UnknownSourceError(GoodarmsError):
    """The installed package has no direct_url.json."""


def write_conda_environment(directory: Path) -> Path:
    """Write an environment file to `directory` that pins this goodarms, its Python and each dependency."""
    versions = get_package_versions()
    python_version = versions.pop("python").rpartition(".")[0]
    del versions["goodarms"]
    pins = [f"{name}=={version}" for name, version in versions.items()]
    dependencies = [f"python={python_version}", "pip", {"pip": [_format_goodarms_requirement(), *pins]}]
    environment = {"channels": ["conda-forge"], "dependencies": dependencies}
    path = directory / "goodarms.yaml"
    path.write_text(json.dumps(environment, indent=2), encoding="utf-8")  # JSON is YAML too
    return path


def _format_goodarms_requirement() -> str:
    if IS_CHECKOUT:
        return f"--editable {PROJECT_DIRECTORY.as_uri()}"
    match read_direct_url():
        case {"url": url, "vcs_info": {"vcs": system, "commit_id": commit}}:
            return f"goodarms @ {system}+{url}@{commit}"
        case {"url": url}:
            return f"goodarms @ {url}"
    # A requirement by name would install whichever package an index lists as `goodarms`.
    raise UnknownSourceError(
        "Cannot install goodarms into a conda environment: this installation does not record its source. "
        "Reinstall it from a git URL or the path of a wheel, or omit --software-deployment-method conda."
    )
