import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from goodarms.experiments.installation import get_package_versions
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.project import PROJECT_DIRECTORY
from goodarms.experiments.report.jobs import Job
from goodarms.experiments.report.provenance import list_used_files, read_code_version

pytestmark = pytest.mark.slow


def run_git(directory, *arguments):
    command = [
        "git",
        "-C",
        directory,
        "-c",
        "user.name=Some One",
        "-c",
        "user.email=one@example.org",
        *arguments,
    ]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def repository(tmp_path):
    for name in ("project/src/goodarms/__init__.py", "project/Snakefile", "project/notes.md", "diary.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("before\n")
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", ".")
    run_git(tmp_path, "commit", "--no-gpg-sign", "--no-verify", "-m", "Start")
    return tmp_path


def test_read_code_version_records_only_changes_to_used_tracked_files(repository):
    package = repository / "project/src/goodarms"
    used_files = [
        repository / name for name in ("project/Snakefile", "project/untracked.txt", "project/*", "diary.txt")
    ]
    assert read_code_version(package, used_files) == (run_git(repository, "rev-parse", "HEAD"), "")
    (repository / "project/Snakefile").write_text("edited\n")
    (repository / "project/untracked.txt").write_text("private\n")
    (repository / "diary.txt").write_text("private\n")
    (repository / "project/notes.md").write_text("private\n")
    assert read_code_version(package, [])[1] == ""
    _, patch = read_code_version(package, used_files)
    assert "+edited" in patch
    assert "private" not in patch
    assert str(repository) not in patch


def test_list_used_files_covers_loaded_modules_and_user_files(tmp_path):
    algorithm = tmp_path / "mine.py"
    algorithm.write_text(
        (PROJECT_DIRECTORY / "config/examples/top_two.py").read_text() + "import used_helper\n"
    )
    (tmp_path / "used_helper.py").touch()
    experiment = {"question": "find_one", "threshold": 0.5, "rewards": "gaussian", "sigma": 1}
    experiment |= {"means": [0, 1], "algorithms": str(algorithm)}
    config = {"results": str(tmp_path / "results"), "experiments": {"mine": experiment}}
    job = Job("notebook", [str(PROJECT_DIRECTORY / "notebooks/experiments.ipynb")], [])
    used_files = list_used_files(Plan(config, config_files=[tmp_path / "mine.yaml"]), [job])

    script = "import sys, goodarms.experiments.execution.worker\n"
    script += "for m in [*sys.modules.values()]: print(vars(m).get('__file__'))"
    loaded = map(Path, subprocess.check_output([sys.executable, "-c", script], text=True).splitlines())
    worker_modules = {path for path in loaded if path.is_relative_to(PROJECT_DIRECTORY / "src")}
    assert PROJECT_DIRECTORY / "src/goodarms/engine/trials.py" in worker_modules
    assert worker_modules - used_files == set()
    assert {
        algorithm,
        tmp_path / "used_helper.py",
        tmp_path / "mine.yaml",
        Path(job.inputs[0]),
    } <= used_files
    unused = ["README.md", "config/quick.yaml", "notebooks/li2025.ipynb", "src/goodarms/cli/decide.py"]
    assert not used_files & {PROJECT_DIRECTORY / name for name in unused}


def test_read_code_version_ignores_repository_around_installed_package(repository):
    package = repository / "venv/site-packages/goodarms"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    commit, patch = read_code_version(package, [package])
    assert commit != run_git(repository, "rev-parse", "HEAD")
    assert patch is None


def test_package_versions_list_only_runtime_dependencies():
    versions = get_package_versions()
    assert versions["numpy"] == np.__version__
    assert "llvmlite" in versions
    assert "pandas-stubs" not in versions
