"""The built-in algorithms terminate, keep their error rate at most δ, and match their reference implementations."""

from functools import partial

import numpy as np
import pytest
from reference import randomized_samplers, samplers, stopping_rules
from reference.comparison import (
    SIGNIFICANCE_LEVEL,
    assert_same_arms,
    assert_same_stopping_time,
    compute_trace_p_value,
    create_at_least_case,
    create_find_one_case,
    is_gaussian,
)
from reference.see import sample_see
from scipy import stats

import goodarms as ga
from goodarms.methods.registry import load_proven_algorithms

pytestmark = pytest.mark.slow

REWARD_MODELS = ga.Bernoulli(), ga.Bounded(-1, 2), ga.Gaussian(0.5)
QUESTIONS = {"at_least": ga.AtLeast(2), "find_one": ga.FindOne()}
COMBINATIONS = [
    (name, question, stopping)
    for name, algorithm in load_proven_algorithms().items()
    for question in QUESTIONS
    for stopping in algorithm.resolve_options(ga.Problem(QUESTIONS[question], 0.5, rewards=ga.Bernoulli()))
]


@pytest.mark.parametrize(("name", "question", "stopping"), COMBINATIONS)
def test_algorithm_answers_correctly_on_easy_instances(name, question, stopping):
    instances = {
        "positive": [0.1, 0.9, 0.2, 0.85, 0.15],
        "negative": [0.1, 0.2, 0.9 if question == "at_least" else 0.1, 0.15, 0.05],
    }
    for rewards in REWARD_MODELS:
        if (stopping, rewards.name) == ("kaufmann_koolen", "bounded"):
            continue
        problem = ga.Problem(QUESTIONS[question], 0.5, 1e-6, rewards=rewards)
        for answer, means in instances.items():
            trials = ga.simulate(problem, means, name, 10, stopping=stopping, max_pulls=10**6, threads=1)
            assert set(trials.answer) == {answer}, rewards
            valid_arms = {1, 3} if (question, answer) == ("find_one", "positive") else set()
            assert set(trials.arm.dropna()) <= valid_arms
            assert trials.arm.notna().all() == bool(valid_arms)


@pytest.mark.parametrize(("name", "question", "stopping"), COMBINATIONS)
def test_algorithm_is_undecided_when_deciding_arm_equals_threshold(name, question, stopping):
    means = [0.1, 0.5, 0.9 if question == "at_least" else 0.2]
    for rewards in ga.Bernoulli(), ga.Gaussian(0.5):
        problem = ga.Problem(QUESTIONS[question], 0.5, 1e-6, rewards=rewards)
        # With constant rewards the empirical mean equals ξ too, where costs are infinite.
        for arms in [means, [[mean] for mean in means]] if is_gaussian(problem) else [means]:
            trials = ga.simulate(problem, arms, name, 3, stopping=stopping, max_pulls=5000, threads=1)
            assert set(trials.answer) == {"undecided"}, (rewards, arms)
            assert set(trials.pulls) == {5000}


check_exact_glr = partial(stopping_rules.check_glr, is_exact=True)
sample_textbook_apt = partial(samplers.sample_apt, inverted=False)
AT_LEAST_REFERENCES = {
    ("c_tracking", "kaufmann_koolen"): (samplers.sample_c_tracking, stopping_rules.check_kaufmann_koolen),
    ("d_tracking", "kaufmann_koolen"): (samplers.sample_d_tracking, stopping_rules.check_kaufmann_koolen),
    ("apt", "radius"): (sample_textbook_apt, stopping_rules.check_radius),
    ("hdoc", "radius"): (samplers.sample_hdoc, stopping_rules.check_radius),
}
FIND_ONE_REFERENCES = {
    ("apt", "radius"): (sample_textbook_apt, stopping_rules.check_radius),
    ("hdoc", "radius"): (samplers.sample_hdoc, stopping_rules.check_radius),
    ("lucb_g", "radius"): (samplers.sample_lucb_g, stopping_rules.check_radius),
    ("lil_hdoc", "radius"): (
        partial(samplers.sample_hdoc, opening_rounds=200),
        partial(stopping_rules.check_lil_radius, offset=1),
    ),
    ("see", "own"): (partial(sample_see, beta_scale=1), stopping_rules.skip_check),
    ("apgai", "glr"): (samplers.sample_apgai, check_exact_glr),
    ("tas", "glr"): (partial(samplers.sample_tas, exploration=0.5), check_exact_glr),
    ("d_tracking", "glr"): (samplers.sample_tas_with_d_tracking, check_exact_glr),
    ("sticky_tas", "glr"): (samplers.sample_sticky_tas, check_exact_glr),
}
AT_LEAST_CASES = {
    "Bernoulli, positive": create_at_least_case(2, [0.1, 0.85, 0.2, 0.8, 0.9]),
    "Bernoulli, negative": create_at_least_case(4, [0.1, 0.85, 0.2, 0.15, 0.9]),
    "Gaussian, positive": create_at_least_case(2, [-0.5, 1.3, 1.5], rewards=ga.Gaussian(1)),
    "Gaussian, negative": create_at_least_case(3, [-0.5, 1.3, -0.3], rewards=ga.Gaussian(1)),
}
FIND_ONE_CASES = {
    "Bernoulli, positive": create_find_one_case([0.1, 0.25, 0.7, 0.2, 0.8], rewards=ga.Bernoulli()),
    "Bernoulli, negative": create_find_one_case(
        [0.1, 0.25, 0.35], threshold=0.6, rewards=ga.Bernoulli(), max_pulls=5000
    ),
    "Bernoulli, equal arms": create_find_one_case([0] * 7, rewards=ga.Bernoulli()),
    "Gaussian, positive": create_find_one_case([-1.5, 0.1, 0.9, -0.5, 1.6], delta=1e-12, max_pulls=6000),
    "Gaussian, negative": create_find_one_case([-1.0, 0.15, -0.5], max_pulls=6000),
}


@pytest.mark.parametrize(
    ("name", "stopping", "reference_rules", "case"),
    [
        pytest.param(*key, rules, case, id=f"{'+'.join(key)}, {case.problem.question.name}, {label}")
        for references, cases in [
            (AT_LEAST_REFERENCES, AT_LEAST_CASES),
            (FIND_ONE_REFERENCES, FIND_ONE_CASES),
        ]
        for key, rules in references.items()
        for label, case in cases.items()
    ],
)
def test_deterministic_algorithm_matches_reference(name, stopping, reference_rules, case):
    (trial,) = assert_same_arms(name, *reference_rules, case, seeds=[0], stopping=stopping)
    assert trial.answer != "undecided"


def test_sticky_tas_tracks_none_when_no_arm_is_plausibly_good():
    # At a typical δ the trial ends before the radius log(10·t¹⁰) excludes every arm.
    case = create_find_one_case([-1.5, -0.5, -1.0], delta=1e-60)
    (trial,) = assert_same_arms("sticky_tas", *FIND_ONE_REFERENCES["sticky_tas", "glr"], case, seeds=[0])
    assert trial.answer == "negative"
    assert trial.compute_glr_statistics().min() > np.log(10 * float(trial.t) ** 10)


@pytest.mark.parametrize("label", AT_LEAST_CASES)
def test_p_tracking_stopping_time_matches_kaufmann_koolen_reference(label):
    trial, _ = assert_same_stopping_time(
        "p_tracking", stopping_rules.check_kaufmann_koolen, AT_LEAST_CASES[label], 0, "kaufmann_koolen"
    )
    assert trial.answer in label


@pytest.mark.parametrize(
    ("means", "threshold"),
    [([0.4, 0.45, 0.55, 0.6], 0.5), ([0.03, 0.04, 0.06, 0.07], 0.05), ([0.6, 0.7, 0.75, 0.8], 0.9)],
)
def test_murphy_matches_reference_distribution_on_bernoulli_rewards(means, threshold):
    case = create_find_one_case(means, threshold=threshold, rewards=ga.Bernoulli())
    rules = randomized_samplers.draw_murphy_arms, check_exact_glr
    assert compute_trace_p_value("murphy", *rules, case, 10_000) > SIGNIFICANCE_LEVEL


def test_murphy_terminates_when_all_z_scores_exceed_hazard_table():
    # The glr stopping rule needs a z-score of about 7 at σ = 1/2, which is 50 posterior sds at this threshold.
    problem = ga.Problem(ga.FindOne(), 0.005, 1e-6, rewards=ga.Bernoulli())
    trials = ga.simulate(problem, [0, 0.001], "murphy", 2, stopping="glr", max_pulls=10**7, threads=1)
    assert set(trials.answer) == {"negative"}


def test_p_tracking_matches_reference_distribution_on_gaussian_rewards():
    case = create_at_least_case(2, [0.2, 0.4, 0.7, 0.8, 0.9], rewards=ga.Gaussian(1), max_pulls=500)
    rules = randomized_samplers.draw_p_tracking_arms, stopping_rules.check_kaufmann_koolen
    p_value = compute_trace_p_value("p_tracking", *rules, case, 5000, stopping="kaufmann_koolen")
    assert p_value > SIGNIFICANCE_LEVEL


def has_error_rate_above_delta(name, question, stopping):
    """Test the error rate on 20 arms just below ξ, where every positive answer is incorrect."""
    problem = ga.Problem(question, 0.5, 0.1, rewards=ga.Bernoulli())
    trials = ga.simulate(problem, [0.48] * 20, name, 100, stopping=stopping, max_pulls=2000, threads=1)
    error_count = int((trials.answer == "positive").sum())
    return (
        stats.binomtest(error_count, len(trials), problem.delta, alternative="greater").pvalue
        < SIGNIFICANCE_LEVEL
    )


@pytest.mark.parametrize(("name", "question", "stopping"), COMBINATIONS)
def test_algorithm_error_rate_is_at_most_delta(name, question, stopping):
    assert not has_error_rate_above_delta(
        name, ga.AtLeast(1) if question == "at_least" else ga.FindOne(), stopping
    )


@pytest.mark.parametrize("name", ["tabata2023/p_tracking", "tabata2023/c_tracking", "tabata2023/d_tracking"])
def test_tabata_preset_error_rate_exceeds_delta(name):
    assert has_error_rate_above_delta(name, ga.AtLeast(1), None)
