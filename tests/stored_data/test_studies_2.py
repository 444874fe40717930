"""Studies in format 2, as pickled and exported by version 0.2.0, load without loss. See `write_studies.py`."""

import json
import pickle
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import goodarms as ga

ARCHIVE = zipfile.Path(Path(__file__).with_name("studies_2.zip"))
EXPECTED = json.loads((ARCHIVE / "expected.json").read_text())


def load_pickle(name):
    return pickle.loads((ARCHIVE / f"{name}.pickle").read_bytes())


def read_record(name):
    with (ARCHIVE / f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, dtype={"arm": str})


def load_record(name):
    pickled = load_pickle(name)
    return ga.Study(pickled.problem, pickled.arms, data=read_record(name), **EXPECTED[name]["settings"])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("load_study", [load_pickle, load_record])
@pytest.mark.parametrize("name", EXPECTED)
def test_study_keeps_its_record_verdict_table_and_next_arm(name, load_study):
    study, expected, record = load_study(name), EXPECTED[name], read_record(name)
    verdict, table = study.verdict, study.table()
    assert repr(study.problem) == expected["problem"]
    pd.testing.assert_frame_equal(study.observations()[record.columns], record, check_dtype=False)
    assert [verdict.answer, verdict.arm, list(verdict.good), list(verdict.bad)] == expected["verdict"]
    for column, values in expected["table"].items():
        assert table[column].tolist() == pytest.approx(values, nan_ok=True), column
    assert (study.ask() if verdict.answer == "undecided" else None) == expected["next_arm"]


def test_pickled_verdict_equals_that_of_same_results():
    verdict = pickle.loads(Path(__file__).with_name("verdict_2.pickle").read_bytes())
    study = ga.Study(ga.Problem(ga.Classify(), 0.5, rewards=ga.Bernoulli()), ["a", "b"])
    study.add_totals([40, 40], [40, 0])
    assert verdict == study.verdict
    assert str(verdict) == str(study.verdict)
