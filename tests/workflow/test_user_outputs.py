"""A run overwrites or deletes only the files that it wrote."""

from contextlib import closing

import pytest
from pipeline_runs import TIMEOUT_SECONDS, Workspace

pytestmark = pytest.mark.slow

USER_CONTENT = b"\xff the user's own data"


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path)) as workspace:
        yield workspace


def write_user_files(results_directory, *names):
    paths = [results_directory / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(USER_CONTENT)
    return paths


def wait_for_failure(process):
    assert process.wait(TIMEOUT_SECONDS) != 0
    output = process.log_path.read_text()
    assert "Traceback" not in output
    return output


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--cores", "2"], ["run.json", "tables/summary.csv", "logs/tables.log", "instances/plan.pickle"]),
        (["--cores", "2"], [".lock"]),
        (["--forcerun", "all", "--cores", "2"], ["report.html", "provenance/workflow/Snakefile"]),
        (["--delete-all-output"], ["run.json", "tables/summary.csv"]),
    ],
)
def test_user_file_at_output_path_stops_run(workspace, options, names):
    paths = write_user_files(workspace.results_directory, *names)
    output = wait_for_failure(workspace.start_run(*options))
    assert [name for name in names if f"results/{name}" not in output] == []
    assert {path.read_bytes() for path in paths} == {USER_CONTENT}
    assert not workspace.get_shard_mtimes()


def test_no_hooks_is_rejected(workspace):
    assert "cannot run with --no-hooks" in wait_for_failure(workspace.start_run("--cores", "2", "--no-hooks"))


def test_user_file_created_during_run_is_kept(workspace):
    process = workspace.start_until_blocked()
    [path] = write_user_files(workspace.results_directory, "tables/summary.csv")
    workspace.barrier_path.unlink()
    assert "summary.csv: not recorded" in wait_for_failure(process)
    assert path.read_bytes() == USER_CONTENT


def test_forceall_and_delete_all_output_keep_other_and_edited_files(workspace):
    workspace.write_config(algorithms=["apgai"])
    names = [
        "traces/mine.npz",
        "shards/mixed/mine.arrow",
        "tables/mine.csv",
        ".jobs/mine/notes",
        "report.html",
    ]
    paths = write_user_files(workspace.results_directory, *names, f"nested_run/a.{'0' * 32}.partial")
    workspace.run_to_completion()
    summary = workspace.results_directory / "tables/summary.csv"
    original = summary.read_bytes()

    summary.write_bytes(USER_CONTENT)
    for options in (["--cores", "2", "--forceall"], ["--delete-all-output"]):
        assert "summary.csv: modified since" in wait_for_failure(workspace.start_run(*options))
    assert summary.read_bytes() == USER_CONTENT

    summary.write_bytes(original)
    workspace.run_to_completion("--delete-all-output")
    assert not summary.exists()
    assert {path.read_bytes() for path in paths} == {USER_CONTENT}
