"""Studies that version 0.1.0 pickled and exported load without loss. The files hold both forms, and each verdict."""

import io
import pickle
from pathlib import Path

import pandas as pd
import pytest

import goodarms as ga


@pytest.fixture(scope="module")
def stored_studies():
    files = Path(__file__).parent.glob("studies_1*.pickle")
    return {name: entry for file in files for name, entry in pickle.loads(file.read_bytes()).items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "open",
        "decided",
        "default_sigma",
        "stepwise",
        "murphy",
        "kaufmann_koolen",
        "bounded_hdoc",
        "bounded_scout",
        "at_least_apt",
    ],
)
def test_pickle_keeps_record_and_verdict(stored_studies, name):
    study, expected = stored_studies[name]["study"], stored_studies[name]
    assert study.observations().to_csv(index=False) == expected["record"]
    assert (study.verdict.answer, study.verdict.arm) == (expected["answer"], expected["arm"])


@pytest.mark.parametrize("name", ["open", "decided", "default_sigma"])
def test_record_rebuilds_study(stored_studies, name):
    study, expected = stored_studies[name]["study"], stored_studies[name]
    record = pd.read_csv(io.StringIO(expected["record"]), dtype={"arm": str})
    rebuilt = ga.Study(study.problem, study.arms, data=record)
    assert rebuilt.observations().to_csv(index=False) == expected["record"]
    assert rebuilt.verdict.answer == expected["answer"]


def test_pickle_with_too_few_results_is_reopened_without_data_loss(stored_studies):
    study, expected = stored_studies["one_result"]["study"], stored_studies["one_result"]
    assert (expected["answer"], study.verdict.answer) == ("positive", "undecided")
    assert study.observations().to_csv(index=False) == expected["record"].replace("late", "result")


def test_version_1_verdict_survives_second_pickle(stored_studies):
    restored = pickle.loads(pickle.dumps(stored_studies["decided"]["study"]))
    assert (
        restored.verdict == stored_studies["decided"]["study"].verdict
        and restored.verdict.answer != "undecided"
    )
