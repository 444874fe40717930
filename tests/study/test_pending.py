"""Pending asks whose results arrive late or never, as after a crash."""

import pickle
import tracemalloc
import warnings

import pandas as pd
import pytest
from study_cases import ARMS, MODELS, create_problem, draw_rewards, run_study

import goodarms as ga
from goodarms.study.events import Request
from goodarms.study.pending import PendingRequests

MEANS = [0.35, 0.65, 0.8, 0.45]


def rebuild_study(study):
    return ga.Study(study.problem, study.arms, data=study.observations())


@pytest.mark.parametrize("restore_study", [rebuild_study, lambda study: pickle.loads(pickle.dumps(study))])
@pytest.mark.parametrize("rewards", MODELS)
def test_ask_warns_once_about_restored_pending_requests(rewards, restore_study):
    study = ga.Study(create_problem(rewards=rewards), ARMS)
    requested_arms = study.ask(5)
    restored = restore_study(study)
    with pytest.warns(UserWarning, match=r"list_pending\(\) \(5 in all\), call tell.*cancel") as caught:
        requested_arms += [restored.ask(), restored.ask()]
    assert len(caught) == 1
    assert restored.list_pending() == sorted(requested_arms)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rewards", MODELS)
def test_tell_of_restored_requests_gives_same_pulls(rewards):
    study = ga.Study(create_problem(ga.Find(2), rewards), ARMS)
    reward_table, requested_arms = draw_rewards(study.problem, MEANS), study.ask(8)
    restored = rebuild_study(study)
    for current_study, arms in ((study, requested_arms), (restored, restored.list_pending())):
        for arm in arms:
            current_study.tell(arm, reward_table[ARMS.index(arm), -1])
    assert run_study(restored, reward_table) == run_study(study, reward_table) != []


@pytest.mark.filterwarnings("ignore:pending asks")
@pytest.mark.parametrize("question", [ga.FindOne(), ga.Find(2), ga.AtLeast(2)])
def test_study_ends_although_pending_results_never_arrive(question):
    study = ga.Study(create_problem(question), ARMS)
    study.add_totals([10] * 4, [3, 8, 9, 4])
    study.ask(20)
    restored = rebuild_study(study)
    reward_table = draw_rewards(study.problem, MEANS)
    assert run_study(restored, reward_table) == run_study(study, reward_table)
    assert (restored.verdict.answer, len(restored.list_pending())) == ("positive", 20)


@pytest.mark.filterwarnings("ignore:pending asks")
def test_verdict_ignores_fast_successes_across_rebuilds():
    study = ga.Study(create_problem(), ["a"])
    for _ in range(20):
        for arm in study.ask(10)[:4]:  # the other six are failures that are still running
            study.tell(arm, 1)
        study = rebuild_study(study)
    assert (study.verdict.answer, len(study.list_pending())) == ("undecided", 120)


def test_ask_warns_once_if_pending_requests_withhold_answer():
    study = ga.Study(create_problem(rewards=ga.Gaussian(1)), ["a"])
    study.ask(101)
    study.add_totals([100], [300])
    assert "pending ask must be told or cancelled" in str(study.verdict)
    with pytest.warns(UserWarning, match="further asks cannot release it"):
        study.cancel(study.ask())
    with warnings.catch_warnings(action="error"):
        study.cancel(study.ask())
    study.cancel("a")
    assert (study.verdict.answer, study.verdict.awaits_pending) == ("positive", False)


def test_sequential_ask_lists_restored_pending_request():
    study = ga.Study(create_problem(), ARMS, algorithm="hdoc")
    arm = study.ask()
    restored = ga.Study(study.problem, ARMS, algorithm="hdoc", data=study.observations())
    with pytest.raises(ValueError, match=rf"tell or cancel first: \['{arm}'\]"):
        restored.ask()


@pytest.mark.parametrize("rewards", MODELS)
def test_add_data_answers_pending_requests(rewards):
    study = ga.Study(create_problem(rewards=rewards), ["a"])
    study.add_data(pd.DataFrame({"arm": study.ask(400), "reward": 1}))
    assert (study.verdict.answer, study.table().pending[0]) == ("positive", 0)


def test_pending_requests_take_little_memory_per_arm():
    arm_count = 20_000
    request = Request(0, tuple(range(arm_count)))
    tracemalloc.start()
    try:
        requests = PendingRequests(arm_count)
        requests.add_request(request)
        assert requests.pop_oldest(7) == 7
        assert tracemalloc.get_traced_memory()[1] < 50 * arm_count
    finally:
        tracemalloc.stop()
