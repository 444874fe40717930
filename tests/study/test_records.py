"""A study that is rebuilt from its record continues as the original does."""

import io
import pickle
import warnings

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_cases import ARMS, QUESTIONS, create_problem, draw_rewards, run_study

import goodarms as ga


@pytest.mark.parametrize("algorithm", ["scout", "murphy", "see"])
def test_csv_record_resumes_with_same_pulls(algorithm):
    problem = create_problem(rewards=ga.Gaussian(0.5))
    reward_table = draw_rewards(problem, [0.3, 0.65, 0.4, 0.45])
    study = ga.Study(problem, ARMS, algorithm=algorithm)
    run_study(study, reward_table, max_pulls=20)
    saved = study.observations().sort_values("reward").to_csv(index=False)
    data = pd.read_csv(io.StringIO(saved), converters={"reward": float})
    rebuilt = ga.Study(problem, ARMS, algorithm=algorithm, data=data)
    assert (
        run_study(rebuilt, reward_table, max_pulls=60) == run_study(study, reward_table, max_pulls=60) != []
    )
    pd.testing.assert_frame_equal(rebuilt.observations(), study.observations())


ACTIONS = st.lists(
    st.tuples(
        st.sampled_from(["ask", "tell", "tell", "tell", "tell_missing", "cancel", "batch"]),
        st.sampled_from(ARMS),
    ),
    max_size=80,
)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:delta = ", "ignore:pending asks")
@pytest.mark.parametrize("question", [*QUESTIONS, ga.Find(2), ga.Classify()])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(ACTIONS, st.booleans())
def test_record_rebuilds_any_history(question, actions, is_high):
    problem = create_problem(question, delta=0.6)
    study = ga.Study(problem, ARMS)
    for step, (action, arm) in enumerate(actions):
        verdict = study.verdict
        if action == "ask" and verdict.answer == "undecided":
            study.ask(2)
        elif action == "tell":
            study.tell(arm, is_high ^ (step % 7 == 0))
        elif action == "tell_missing":
            study.tell_missing(arm)
        elif action == "batch":
            study.add_totals([3, 0, 2, 1], [3 * is_high, 0, 2 * is_high, is_high])
        elif action == "cancel" and study.table().pending[ARMS.index(arm)]:
            study.cancel(arm)
        assert verdict.answer == "undecided" or study.verdict == verdict
    rebuilt = ga.Study(problem, ARMS, data=study.observations())
    assert rebuilt.verdict == study.verdict
    pd.testing.assert_frame_equal(rebuilt.table(), study.table())
    if study.verdict.answer == "undecided":
        assert rebuilt.ask(12) == study.ask(12)


def test_record_is_never_read_partially():
    study = ga.Study(create_problem(), ["a"])
    study.add_totals([20], [20])
    study.add_totals([80], [80])
    with pytest.raises(ValueError, match="lacks the column 'step'"):
        ga.Study(create_problem(), ["a"], data=study.observations().set_index("step"))
    stricter = ga.Study(create_problem(delta=1e-12), ["a"], data=study.observations())
    assert stricter.table()["count"][0] == 100


def create_study_with_late_results():
    """Return a study that is positive on 30 results, and has 300 late failures, one of which was asked for."""
    study = ga.Study(create_problem(), ["a"])
    study.ask(31)
    study.add_results({"a": [1] * 30})
    assert study.verdict.answer == "positive"
    study.add_results({"a": [0] * 200})
    study.add_totals([100], [0])
    return study


def export_and_read_csv(study):
    return pd.read_csv(io.StringIO(study.observations().to_csv(index=False)))


@pytest.mark.parametrize(
    ("problem", "arms"),
    [
        (ga.Problem(ga.FindOne(), 0.6, rewards=ga.Bernoulli()), ["a"]),
        (create_problem(delta=0.01), ["a"]),
        (create_problem(tolerance=0.1), ["a"]),
        (create_problem(ga.Classify()), ["a"]),
        (create_problem(rewards=ga.Bounded(0, 1)), ["a"]),
        (create_problem(), ["a", "b"]),
    ],
)
def test_late_rows_count_under_another_problem(problem, arms):
    study = ga.Study(problem, arms, data=export_and_read_csv(create_study_with_late_results()))
    assert study.table().loc[0, ["count", "pending"]].tolist() == [330, 0]
    assert study.verdict.bad == ("a",)


@pytest.mark.filterwarnings("error")
def test_late_rows_stay_late_under_the_same_problem():
    study = create_study_with_late_results()
    rebuilt = ga.Study(create_problem(), ["a"], data=export_and_read_csv(pickle.loads(pickle.dumps(study))))
    assert rebuilt.verdict == study.verdict
    pd.testing.assert_frame_equal(rebuilt.observations(), study.observations())


def test_record_without_problem_column_warns_if_late_rows_would_change_the_verdict():
    record = create_study_with_late_results().observations().drop(columns="problem")
    with pytest.warns(UserWarning, match="300 late results"):
        assert ga.Study(create_problem(), ["a"], data=record).verdict.answer == "positive"
    with warnings.catch_warnings(action="error"):
        assert (
            ga.Study(create_problem(), ["a"], data=record.assign(problem="other")).verdict.answer
            == "negative"
        )
        assert ga.Study(create_problem(), ["a"], data=record[:32]).verdict.answer == "positive"


def test_record_gets_problem_key_if_its_late_rows_all_counted():
    record = create_study_with_late_results().observations().drop(columns="problem")
    study = ga.Study(create_problem(delta=1e-12), ["a"], data=record)
    assert study.verdict.answer == "negative"
    study.tell("a", 0)
    assert study.observations()["problem"].count() == 1


def test_add_data_accepts_a_record_only_while_the_study_is_empty():
    record = create_study_with_late_results().observations()
    study = ga.Study(create_problem(), ["a"])
    study.add_data(record)
    with pytest.raises(ValueError, match="could count twice"):
        study.add_data(record)
    pd.testing.assert_frame_equal(study.observations(), record)


@pytest.mark.parametrize(
    ("edit_record", "message"),
    [
        (lambda record: pd.concat([record, record]), "step 0 occurs more than once"),
        (lambda record: record.assign(count=5), "needs a count of 1, got 5"),
    ],
)
def test_add_data_rejects_inconsistent_record(edit_record, message):
    with pytest.raises(ValueError, match=message):
        ga.Study(create_problem(), ["a"], data=edit_record(create_study_with_late_results().observations()))


@pytest.mark.parametrize("dtype_backend", ["numpy_nullable", "pyarrow"])
def test_record_with_nullable_dtypes_rebuilds_the_study(dtype_backend):
    study = ga.Study(create_problem(rewards=ga.Bounded(0, 1)), ARMS)
    study.add_results({"a": [1, 0, None]})
    study.add_totals({"b": 5}, {"b": 2.5}, sds={"b": 0.1})
    study.ask(2)
    record = study.observations().convert_dtypes(dtype_backend=dtype_backend)
    pd.testing.assert_frame_equal(ga.Study(study.problem, ARMS, data=record).table(), study.table())
