"""The manifest distinguishes the pipeline's files from the user's."""

from pathlib import Path

import pytest

from goodarms.experiments.execution.archive import archive_last_run
from goodarms.experiments.execution.manifest import Manifest, OutputConflictError


def write_outputs(directory, run_id, *names):
    """Write files as a job of that run does, and return their paths."""
    paths = [directory / name for name in names]
    manifest = Manifest(directory)
    manifest.start_run(run_id)
    manifest.claim_paths(paths)
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(run_id)
    manifest.record_outputs(paths)
    return paths


def read_files(directory):
    files = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("create", [Path.touch, Path.mkdir, lambda path: path.symlink_to("absent")])
def test_unrecorded_path_conflicts(tmp_path, create):
    create(tmp_path / "report.html")
    with pytest.raises(OutputConflictError, match=r"report\.html: not recorded"):
        Manifest(tmp_path).claim_paths([tmp_path / "report.html"])


def test_only_change_of_content_conflicts(tmp_path):
    [report] = write_outputs(tmp_path, "a", "report.html")
    report.touch()
    Manifest(tmp_path).validate_paths([report])
    report.write_text("b")
    with pytest.raises(OutputConflictError, match="modified since"):
        Manifest(tmp_path).validate_paths([report])


def test_claim_survives_killed_job_but_not_failed_one(tmp_path):
    killed, failed = tmp_path / "killed.csv", tmp_path / "failed.csv"
    Manifest(tmp_path).claim_paths([killed, failed])
    Manifest(tmp_path).record_outputs([failed])
    killed.touch()
    failed.touch()
    with pytest.raises(OutputConflictError, match=r"failed\.csv") as error:
        Manifest(tmp_path).validate_paths([killed, failed])
    assert "killed.csv" not in str(error.value)


def test_archive_holds_only_last_run(tmp_path):
    write_outputs(tmp_path, "a", "report.html", "tables/summary.csv")
    write_outputs(tmp_path, "b", "run.json", "tables/summary.csv")
    (tmp_path / "tables/mine.csv").touch()
    archive = archive_last_run(Manifest(tmp_path))
    (tmp_path / "tables/summary.csv").write_text("edited in place")
    assert read_files(archive) == {"run.json": b"b", "tables/summary.csv": b"b"}


def test_run_without_results_is_not_archived(tmp_path):
    write_outputs(tmp_path, "a", "run.json")
    assert archive_last_run(Manifest(tmp_path)) is None
