"""Results directories of versions that wrote no manifest."""

import json
import shutil
from pathlib import Path

import pytest

from goodarms.experiments.execution.archive import archive_last_run
from goodarms.experiments.execution.manifest import Manifest, OutputConflictError


@pytest.fixture
def legacy_directory(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored_data/results_2.tar.gz", tmp_path)
    return tmp_path / "results"


@pytest.mark.parametrize("content", [b'{"id": "mine", "seed": 1}', b"[]", b"\xff\x00"])
def test_user_run_json_is_not_taken_for_legacy_record(tmp_path, content):
    (tmp_path / "run.json").write_bytes(content)
    assert not Manifest(tmp_path).is_legacy


def test_legacy_crate_detects_edit(legacy_directory):
    (legacy_directory / "tables/experiment_small.tex").write_text("edited")
    manifest = Manifest(legacy_directory)
    manifest.adopt_legacy_files()
    with pytest.raises(OutputConflictError) as error:
        manifest.validate_paths([*legacy_directory.glob("tables/*"), *legacy_directory.glob("logs/*.log")])
    assert error.value.args[0].count(str(legacy_directory)) == 1
    assert "experiment_small.tex: modified" in str(error.value)


def test_legacy_files_newer_than_crate_are_adopted_and_archived(legacy_directory):
    shutil.copy(Path(__file__).with_name("run_1.json"), legacy_directory / "run.json")
    (legacy_directory / "tables/summary.csv").write_text("of a later run")
    manifest = Manifest(legacy_directory)
    manifest.adopt_legacy_files()
    manifest.validate_paths([*legacy_directory.glob("tables/*"), legacy_directory / "report.html"])
    archive = archive_last_run(manifest)
    assert archive.name.endswith(json.loads((legacy_directory / "run.json").read_text())["id"])
    assert (archive / "tables/summary.csv").read_text() == "of a later run"


def test_legacy_directory_is_recognized_by_plan_alone(legacy_directory):
    (legacy_directory / "run.json").unlink()
    manifest = Manifest(legacy_directory)
    assert (manifest.is_legacy, manifest.run_id, manifest.entries) == (True, "unknown", {})
