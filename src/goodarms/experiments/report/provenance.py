"""The code, packages and machine of a run. No user name, host name, absolute path or git remote is recorded."""

import os
import platform
import re
import subprocess
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from goodarms.experiments.config.user_files import list_user_files
from goodarms.experiments.installation import get_package_versions, read_direct_url
from goodarms.experiments.planning.code_inputs import list_workflow_code
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.project import PROJECT_DIRECTORY, WORKFLOW_FILES
from goodarms.experiments.report.jobs import Job

PACKAGE_DIRECTORY = Path(__file__).parents[2]
UNKNOWN = "unknown"


class Provenance(NamedTuple):
    """The software, machine and time of a run."""

    commit: str
    patch: str | None  # uncommitted changes to the tracked files that the run uses; None outside a checkout
    packages: dict[str, str]
    machine: str
    time: str


def collect_provenance(used_files: Iterable[Path]) -> Provenance:
    """Return the provenance of the current process. The patch covers only `used_files`."""
    commit, patch = read_code_version(PACKAGE_DIRECTORY, used_files)
    return Provenance(
        commit, patch, get_package_versions(), describe_machine(), format_timestamp(time.time())
    )


def list_used_files(plan: Plan, jobs: Iterable[Job]) -> set[Path]:
    """Return the files that the run reads: the workflow and its code, the jobs' inputs and the user's files."""
    code = list_workflow_code(WORKFLOW_FILES)
    inputs = [Path(name) for job in jobs for name in job.inputs]
    # Importing a module also runs the __init__.py of each package above it.
    packages = {
        parent for path in code for parent in path.parents if parent.is_relative_to(PACKAGE_DIRECTORY)
    }
    return {
        PROJECT_DIRECTORY / "Snakefile",
        PROJECT_DIRECTORY / "profiles/default/config.yaml",
        *WORKFLOW_FILES,
        *code,
        *(package / "__init__.py" for package in packages),
        *(path for path in inputs if not path.is_relative_to(plan.results_directory)),
        *plan.config_files,
        *list_user_files(plan.config),
    }


def format_timestamp(seconds: float) -> str:
    """Format a Unix time as ISO 8601, in UTC."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def read_code_version(package: Path, used_files: Iterable[Path]) -> tuple[str, str | None]:
    """Return the commit of the project that contains `package` under src/, and its patch of `used_files`."""
    try:
        # An installed copy may be an untracked directory of an unrelated repository.
        _run_git(package, "ls-files", "--error-unmatch", "__init__.py")
        project = package.parents[1].resolve()
        paths = [str(path) for path in map(Path.resolve, used_files) if path.is_relative_to(project)]
        options = ("--relative", "--no-color", "--no-ext-diff", "--no-textconv")
        patch = _run_git(project, "diff", *options, "HEAD", "--", *paths) if paths else ""
        return _run_git(project, "rev-parse", "HEAD").strip(), patch
    except OSError, subprocess.CalledProcessError:
        return read_direct_url().get("vcs_info", {}).get("commit_id", UNKNOWN), None


def _run_git(directory: Path, *arguments: str) -> str:
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", str(directory), *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", errors="replace").stdout


def describe_machine() -> str:
    """Return the operating system, the architecture, the processor model and the CPU count."""
    cpu_file = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpu_file.read_text()) if cpu_file.exists() else None
    processor = model[1] if model else platform.processor()
    parts = [f"{platform.system()} {platform.machine()}", processor, f"{os.cpu_count()} CPUs"]
    return ", ".join(filter(None, parts))
