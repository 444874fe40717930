"""The calls of `Study`, and their validation."""

import copy
import pickle
import warnings

import pandas as pd
import pytest
from study_cases import ARMS, create_problem

import goodarms as ga
from goodarms.exceptions import DataError, InvalidArgumentError, ModelViolationError, StudyStateError


def test_verdict_is_final_and_states_assumptions():
    study = ga.Study(
        create_problem(ga.AtLeast(1)), ["a"], data=pd.DataFrame({"arm": "a", "reward": [1] * 30})
    )
    assert study.verdict.answer == "positive"
    for _ in range(100):
        study.tell("a", 0)
    assert (study.verdict.answer, study.verdict.arm, study.remaining()) == ("positive", None, 0)
    for expected_text in ("95% confidence", "does not say which", "independent", "screened"):
        assert expected_text in str(study.verdict)
    assert (study.observations().status == "late").sum() == 100
    with pytest.raises(StudyStateError, match="over"):
        study.ask()


@pytest.mark.parametrize(
    ("call", "message", "error_class"),
    [
        (lambda study: study.tell("a", float("nan")), "finite number", DataError),
        (lambda study: study.tell("a", "1"), "finite number", DataError),
        (lambda study: study.tell("a", 2), r"must lie in \[0, 1\]", DataError),
        (lambda study: study.tell("a", 0.5), "0 or 1", DataError),
        (lambda study: study.tell("z", 1), "unknown arm 'z'", InvalidArgumentError),
        (lambda study: study.cancel("d"), "is pending", StudyStateError),
        (lambda study: study.ask(-1), "n must be an integer", InvalidArgumentError),
        (lambda study: study.add_totals([2, 2, 2, 2], [1, 1, 1, 3]), "sum of 2 rewards", DataError),
        (lambda study: study.add_totals([10**19] * 4, [0] * 4), "at most", DataError),
        (lambda study: study.add_totals([2], [1]), "one number per arm", DataError),
        (
            lambda study: study.add_data(pd.DataFrame({"arm": ["a", "z"], "reward": 1})),
            "row 1 of the data",
            DataError,
        ),
        (
            lambda study: study.add_data(pd.DataFrame({"name": ["a"]})),
            "columns 'arm' and 'reward'",
            DataError,
        ),
    ],
)
def test_invalid_call_raises_and_changes_nothing(call, message, error_class):
    study = ga.Study(create_problem(), ARMS)
    study.tell("b", 0)
    study.ask()
    before = study.observations()
    with pytest.raises(error_class, match=message):
        call(study)
    pd.testing.assert_frame_equal(study.observations(), before)


@pytest.mark.parametrize(
    ("arms", "algorithm", "message"),
    [
        (["a", "a"], "scout", "more than once"),
        (["a", pd.NA], "scout", "not None or NaN"),
        ("abc", "scout", "list of names"),
        ([], "scout", "at least one arm"),
        (ARMS, "li2025/see", "with a proof"),
        (ARMS, "p_tracking", "These do"),
    ],
)
def test_constructor_rejects_invalid_arguments(arms, algorithm, message):
    with pytest.raises(InvalidArgumentError, match=message):
        ga.Study(create_problem(), arms, algorithm=algorithm)


def test_constructor_warns_at_calling_line_if_delta_exceeds_half():
    with pytest.warns(UserWarning, match=r"not the confidence.*delta=0\.05$") as caught:
        ga.Study(create_problem(delta=0.95), ["a"])
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        ga.Study(create_problem(delta=0.5), ["a"])


@pytest.mark.parametrize(
    ("among", "message"), [([], "at least one"), ("a", "list of arms"), (["z"], "unknown arm")]
)
def test_ask_rejects_invalid_among(among, message):
    with pytest.raises(InvalidArgumentError, match=message):
        ga.Study(create_problem(), ARMS).ask(among=among)


@pytest.mark.parametrize("algorithm", ["scout", "murphy"])
@pytest.mark.parametrize("copy_study", [copy.copy, lambda study: pickle.loads(pickle.dumps(study))])
def test_copy_is_equal_and_independent(algorithm, copy_study):
    study = ga.Study(create_problem(), ARMS, seed=3, algorithm=algorithm)
    for step in range(10):
        study.tell(study.ask(), step % 2)
    other_study = copy_study(study)
    assert other_study.ask() == study.ask()
    assert study.table().pending.sum() == 1


def test_errors_have_documented_classes():
    study = ga.Study(create_problem(rewards=ga.Gaussian(0.01)), ["a"])
    with pytest.raises(DataError, match="no worst case"):
        study.tell_missing("a")
    with pytest.raises(DataError, match=r"arm 'a'.*too far from the threshold"):
        study.add_results({"a": [1, 1e200]})
    with pytest.raises(InvalidArgumentError, match="n must be at most 1,000,000"):
        study.ask(1_000_001)
    study.add_results({"a": [5, 9] * 20})
    for read_verdict in (study.ask, lambda: study.verdict):
        with pytest.raises(ModelViolationError, match="contradict σ"):
            read_verdict()
    with pytest.raises(StudyStateError, match="not empty"):
        study.add_data(study.observations())
