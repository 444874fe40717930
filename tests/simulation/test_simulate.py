import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from reference.comparison import SIGNIFICANCE_LEVEL
from scipy import stats

import goodarms as ga
from goodarms.engine.trials import run_trials, trace_trial
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import resolve_algorithm

FIND_ONE = ga.Problem(ga.FindOne(), 0.5, 1e-4, rewards=ga.Gaussian(1))
AT_LEAST = ga.Problem(ga.AtLeast(2), 0.5, 1e-4, rewards=ga.Bernoulli())
MEANS = [0.1, 0.9, 0.3, 0.8]
MAX_PULLS = 10**5


def run_simulation(problem=FIND_ONE, means=MEANS, algorithm="hdoc", trials=40, **options):
    return ga.simulate(problem, means, algorithm, trials, **{"max_pulls": MAX_PULLS} | options)


@pytest.mark.slow
def test_simulate_returns_row_per_trial():
    trials = run_simulation()
    assert list(trials.columns) == [
        "trial",
        "pulls",
        "answer",
        "correct",
        "arm",
        "arms",
        "times",
        "guess_correct",
    ]
    assert trials.trial.tolist() == list(range(40))
    assert set(trials.answer) == {"positive"} and trials.correct.all()
    assert set(trials.arm) == {1, 3}


@pytest.mark.slow
def test_arm_is_missing_unless_identified():
    assert run_simulation(AT_LEAST).arm.isna().all()
    assert run_simulation(means=[0.0, -1.0]).arm.isna().all()


@pytest.mark.slow
def test_max_pulls_affects_only_longer_trials():
    uncapped = run_simulation()
    cap = int(uncapped.pulls.sort_values().iloc[20])
    capped, is_capped = run_simulation(max_pulls=cap), uncapped.pulls > cap
    pd.testing.assert_frame_equal(capped[~is_capped], uncapped[~is_capped])
    assert set(capped.answer[is_capped]) == {"undecided"} and set(capped.pulls[is_capped]) == {cap}
    assert not capped.correct[is_capped].any() and capped.arm[is_capped].isna().all()


@pytest.mark.filterwarnings("ignore:the guarantee does not cover")
@pytest.mark.slow
def test_identifying_bad_arm_is_incorrect():
    # Arm 0 is far noisier than the model assumes, so its first reward can get it identified.
    trials = run_simulation(means=[[100, -101], [1.5]], shuffle=False)
    assert set(trials.answer) == {"positive"} and set(trials.arm) == {0, 1}
    assert trials.correct.tolist() == (trials.arm == 1).tolist()


COMBINATIONS = [(FIND_ONE, name) for name in ("scout", "murphy", "see", "lucb_g")] + [
    (AT_LEAST, name) for name in ("scout", "p_tracking", "thompson_cb", "ugape")
]


@pytest.mark.parametrize(("problem", "name"), COMBINATIONS)
@pytest.mark.slow
def test_results_are_independent_of_threads_and_trial_ranges(problem, name):
    expected = run_simulation(problem, algorithm=name, threads=1)
    pd.testing.assert_frame_equal(run_simulation(problem, algorithm=name, threads=3), expected)
    for trial_range in range(7, 8), range(13, 40):
        columns = run_trials(
            problem,
            MEANS,
            resolve_algorithm(name, problem),
            trial_range,
            seed=0,
            shuffle=True,
            max_pulls=MAX_PULLS,
        )
        assert columns["trial"].tolist() == list(trial_range)
        assert columns["pulls"].tolist() == expected.pulls[trial_range].tolist()


@pytest.mark.parametrize(("problem", "name"), COMBINATIONS)
@pytest.mark.slow
def test_interpreted_results_match_compiled_results(problem, name):
    options = {"problem": problem, "means": [0, 1, 0.1, 0.95], "algorithm": name, "trials": 2}
    pd.testing.assert_frame_equal(run_simulation(**options, compiled=False), run_simulation(**options))


@pytest.mark.slow
def test_results_differ_between_seeds_and_trials():
    first, second = run_simulation(seed=0).pulls, run_simulation(seed=1).pulls
    assert first.nunique() > 30
    assert (first != second).mean() > 0.9


@pytest.mark.slow
def test_trace_matches_trial_with_original_arm_indices():
    trials = run_simulation(trials=5)
    for row in trials.itertuples():
        arms, _ = trace_trial(
            FIND_ONE,
            MEANS,
            resolve_algorithm("hdoc", FIND_ONE),
            row.trial,
            seed=0,
            shuffle=True,
            max_pulls=MAX_PULLS,
        )
        assert (len(arms), arms[-1]) == (row.pulls, row.arm)


@pytest.mark.slow
def test_shuffle_puts_each_arm_first_equally_often():
    options = {"means": [50.0] * 5, "trials": 5000}  # the first arm pulled is identified at once
    assert set(run_simulation(**options, shuffle=False).arm) == {0}
    assert (
        stats.chisquare(np.bincount(run_simulation(**options).arm.astype(int), minlength=5)).pvalue
        > SIGNIFICANCE_LEVEL
    )


def assert_same_distribution(first, second):
    assert first.correct.all() and second.correct.all()
    assert set(first.answer) == set(second.answer)
    assert stats.ks_2samp(first.pulls, second.pulls, method="asymp").pvalue > SIGNIFICANCE_LEVEL


@pytest.mark.parametrize(
    ("base", "rewards", "good", "shift", "scale"),
    [
        (FIND_ONE, ga.Gaussian(1), "below", 0, -1),
        (FIND_ONE, ga.Gaussian(30), "above", 1000, 30),
        (AT_LEAST, ga.Bernoulli(), "below", 1, -1),
        (AT_LEAST, ga.Bounded(-5, 15), "above", -5, 20),
        (AT_LEAST, ga.Bounded(-5, 15), "below", 15, -20),
    ],
)
@pytest.mark.slow
def test_pulls_are_invariant_to_units_and_direction(base, rewards, good, shift, scale):
    base = ga.Problem(base.question, 0.55, 1e-6, rewards=base.rewards)
    transformed = ga.Problem(base.question, shift + scale * 0.55, 1e-6, rewards=rewards, good=good)
    assert_same_distribution(
        run_simulation(transformed, shift + scale * np.array(MEANS), trials=1000),
        run_simulation(base, trials=1000),
    )


@pytest.mark.slow
def test_resampled_observations_match_their_distribution():
    observations = [[1] + [0] * 9, [0] + [1] * 9, [0] * 7 + [1] * 3, [1, 1, 1, 1, 0]]
    assert_same_distribution(
        run_simulation(AT_LEAST, observations, trials=1000), run_simulation(AT_LEAST, trials=1000)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"problem": "find_one"}, "problem must be a goodarms.Problem"),
        ({"trials": 0}, "trials must be an integer of at least 1"),
        ({"trials": 2.5}, "trials must be an integer"),
        ({"trials": 10**9}, r"trials × algorithms must be at most 1e\+08"),
        ({"trials": 10**8, "means": [0] * 11, "per_arm": True}, r"with per_arm, .* at most 1e\+09"),
        ({"max_pulls": 0}, "max_pulls must be an integer of at least 1"),
        ({"max_pulls": 10**15}, r"max_pulls must be at most 1e\+14"),
        ({"seed": -1}, "seed must be an integer of at least 0"),
        ({"seed": None}, "seed must be an integer"),
        ({"threads": 0}, "threads must be an integer of at least 1"),
        ({"means": []}, "at least one arm"),
        ({"algorithm": "best"}, "unknown algorithm 'best'"),
    ],
)
def test_simulate_rejects_invalid_argument(options, message):
    with pytest.raises(InvalidArgumentError, match=message):
        run_simulation(**options)


UNBOUNDED_SIMULATION = """
import signal
import goodarms as ga

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell would have it ignored
problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
ga.simulate(problem, [[0.5]], "hdoc", trials=1, max_pulls=10)
print("compiled", flush=True)
ga.simulate(problem, [[0.5]], "hdoc", trials=4, max_pulls=10**12, threads=2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.slow
def test_sigint_interrupts_running_kernel():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", UNBOUNDED_SIMULATION], **pipes) as process:
        try:
            assert process.stdout.readline() == "compiled\n"
            time.sleep(1)  # so that the signal arrives while the kernel runs
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert "KeyboardInterrupt" in errors


@pytest.mark.slow
def test_simulate_warns_of_threshold_arm_and_violated_sigma():
    problem = ga.Problem(ga.FindOne(), 0, rewards=ga.Gaussian(1))
    with pytest.warns(UserWarning, match="on the threshold"):
        ga.simulate(problem, [0], trials=1, max_pulls=10**7)
    with pytest.warns(UserWarning, match="does not cover"):
        ga.simulate(problem, [[-30, 20] * 50], trials=1)
