"""Generator rules take one requested result at a time."""

import pytest
from study_cases import ARMS, create_problem

import goodarms as ga
from goodarms.exceptions import StudyStateError


def test_ask_raises_if_next_arm_is_unavailable():
    study = ga.Study(create_problem(), ARMS, algorithm="hdoc")
    with pytest.raises(StudyStateError, match="needs another arm"):
        study.ask(among=["b"])
    assert study.ask(among=["a", "b"]) == "a"


def test_tell_rejects_unrequested_result():
    study = ga.Study(create_problem(), ["a"], algorithm="apgai")
    study.tell(study.ask(), 1)
    with pytest.raises(StudyStateError, match="needs an ask"):
        study.tell("a", 1)


@pytest.mark.parametrize("results", [{"a": [1]}, {}])
def test_add_results_is_rejected(results):
    with pytest.raises(StudyStateError, match="only the results that it asks for"):
        ga.Study(create_problem(), ["a"], algorithm="hdoc").add_results(results)
