"""Scout on FindOne, Find and Classify, against the reference implementation of docs/scout.md."""

import numpy as np
import pytest
from reference.comparison import Case, run_kernel_trials
from reference.scout import ReferenceScout
from scipy import stats

import goodarms as ga

pytestmark = pytest.mark.slow

MIXED_MEANS, BAD_MEANS = [0.1, 0.02, 0.7, 0.6, 0.05], [0.0, 0.1, 0.05]


@pytest.mark.parametrize("rewards", [ga.Gaussian(1), ga.Bernoulli()])
@pytest.mark.parametrize(
    ("question", "means", "tolerance"),
    [
        (ga.FindOne(), [0.1, 0.3, 0.25, 0.6, 0.45], 0),
        (ga.FindOne(), BAD_MEANS, 0),
        (ga.FindOne(), [0.7], 0),
        (ga.FindOne(), [0.25, 0.2], 0.2),
        (ga.Find(2), MIXED_MEANS, 0),
        (ga.Find(4), MIXED_MEANS, 0),
        (ga.Find(2), [0.3, 0.3, 0.6, 0.1], 0.2),
        (ga.Classify(), MIXED_MEANS, 0),
        (ga.Classify(), [0.3, 0.6, 0.1], 0.2),
    ],
)
def test_scout_matches_reference(rewards, question, means, tolerance):
    case = Case(ga.Problem(question, 0.3, 1e-3, rewards=rewards, tolerance=tolerance), means, 9000)
    reward_sequences, reference = case.draw_rewards(1), ReferenceScout(case.problem, len(means))
    [(pulled_arms, answer, identified_arm)] = run_kernel_trials("scout", case, reward_sequences)
    for arm in pulled_arms:
        assert (reference.compute_answer(), reference.select_arm()) == ("undecided", arm)
        reference.record_reward(arm, reward_sequences[arm][reference.counts[arm]])
    assert answer == reference.compute_answer() != "undecided"
    assert reference.labels[identified_arm] == 1 if identified_arm is not None else reference.labels.max() < 1


def test_scout_answers_negative_without_classifying_arms_on_threshold():
    problem = ga.Problem(ga.Find(4), 0.5, rewards=ga.Bernoulli())
    trials = ga.simulate(problem, [0.5, 0.5, 0.5, 0.1, 0.1], trials=100, max_pulls=10**5)
    assert trials.correct.mean() >= 0.95
    assert trials.pulls.median() < 150


def test_scout_keeps_sampling_good_arms_when_elimination_is_slow():
    # Near a bound of the range, classifying an arm as bad takes about 10,000 pulls, and as good about 200.
    quantiles = stats.expon.ppf((np.arange(32) + 0.5) / 32)
    problem = ga.Problem(ga.Find(3), 0.005, 1e-12, rewards=ga.Bounded(0, 1))
    trials = ga.simulate(
        problem, [mean * quantiles for mean in (0.009, 0.009, 0.02, 0.002, 0.003)], trials=100
    )
    assert trials.pulls.quantile(0.9) < 3000


def test_scout_error_rate_is_at_most_delta_with_many_arms_just_below_threshold():
    problem = ga.Problem(ga.FindOne(), 0.5, 0.3, rewards=ga.Bernoulli())
    trials = ga.simulate(problem, [0.499] * 20, trials=300, max_pulls=20_000)
    error_count = int((trials.answer == "positive").sum())
    assert error_count > 0
    assert stats.binomtest(error_count, 300, 0.3, alternative="greater").pvalue > 0.01


def test_scout_identifies_good_arm_despite_constant_arm_on_threshold():
    problem = ga.Problem(ga.FindOne(), 0.5, 0.3, rewards=ga.Gaussian(1))
    trials = ga.simulate(problem, [np.linspace(-1, 3, 101), [0.5]], trials=2000, max_pulls=10**7)
    assert (trials.arm == 0).all()
