"""The format of a pickled study. tests/stored_data has the pickles of earlier releases."""

import pickle

import pandas as pd
import pytest
from study_cases import create_problem

import goodarms as ga
from goodarms.exceptions import DataError
from goodarms.study.migrations import pickles


@pytest.fixture
def study():
    study = ga.Study(create_problem(), ["a"])
    study.add_results({"a": [1] * 30})
    assert study.verdict.answer == "positive"
    study.tell("a", 1)
    return study


def test_load_rejects_later_format(study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickles, "FORMAT_VERSION", 4)
        data = pickle.dumps(study)
    with pytest.raises(DataError, match=r"has format 4.*reads up to 3; upgrade goodarms"):
        pickle.loads(data)


def test_dump_state_names_no_class_of_the_package(study):
    assert b"goodarms" not in pickle.dumps(pickles.dump_state(study._state))


@pytest.mark.parametrize("dropped_columns", [[], ["problem"]])
def test_load_of_format_2_keeps_problem_key_only_if_stored(study, dropped_columns):
    record, restored = study.observations().drop(columns=dropped_columns), ga.Study(study.problem, study.arms)
    restored.__setstate__((record, True, False))
    pd.testing.assert_frame_equal(restored.observations(), record)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(restored)).observations(), record)
