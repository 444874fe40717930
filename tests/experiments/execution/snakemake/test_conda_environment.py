"""The conda environment pins the running installation."""

import json
import sys
from importlib.metadata import version

import pytest
from pipeline_runs import PROJECT_DIRECTORY

from goodarms.experiments.execution.snakemake import conda_environment


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_checkout", "source", "requirement"),
    [
        (True, {}, f"--editable {PROJECT_DIRECTORY.as_uri()}"),
        (False, {"url": "file:///a.whl"}, "goodarms @ file:///a.whl"),
        (
            False,
            {"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "1f"}},
            "goodarms @ git+file:///a@1f",
        ),
    ],
)
def test_conda_environment_pins_code_and_versions(tmp_path, monkeypatch, is_checkout, source, requirement):
    monkeypatch.setattr(conda_environment, "IS_CHECKOUT", is_checkout)
    monkeypatch.setattr(conda_environment, "read_direct_url", lambda: source)
    python, _, pip = json.loads(conda_environment.write_conda_environment(tmp_path).read_text())[
        "dependencies"
    ]
    assert python == f"python=3.{sys.version_info.minor}"
    assert {requirement, f"numba=={version('numba')}"} <= set(pip["pip"])


def test_conda_environment_never_installs_goodarms_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(conda_environment, "IS_CHECKOUT", False)
    monkeypatch.setattr(conda_environment, "read_direct_url", dict)
    with pytest.raises(conda_environment.UnknownSourceError, match="Reinstall it from a git URL"):
        conda_environment.write_conda_environment(tmp_path)
