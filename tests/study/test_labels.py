"""The arms that a verdict reports as good or bad."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from study_cases import ARMS, MODELS, create_problem, create_study_from_sums, draw_rewards

import goodarms as ga


@pytest.mark.parametrize(
    ("question", "sums", "answer", "good", "bad", "expected_text"),
    [
        (
            ga.Classify(),
            [180, 100, 20, 170],
            "undecided",
            "ad",
            "c",
            "arms 'a' and 'd' each have a rate of 1s of at least 0.5, and arm 'c' does not.",
        ),
        (
            ga.Classify(),
            [180, 30, 20, 30],
            "positive",
            "a",
            "bcd",
            "arm 'a' has a rate of 1s of at least 0.5, and arms 'b', 'c' and 'd' do not.",
        ),
        (ga.Find(2), [180, 100, 20, 170], "positive", "ad", "c", "arms 'a' and 'd' each have"),
        (ga.Find(3), [180, 100, 20, 170], "undecided", "ad", "c", "whether at least 3 of the 4 arms"),
        (ga.Find(3), [180, 100, 20, 20], "negative", "a", "cd", "fewer than 3 of the 4 arms"),
        (ga.FindOne(), [170, 100, 20, 180], "positive", "ad", "c", "arm 'd' has"),
        (ga.FindOne(), [100, 100, 20, 100], "undecided", "", "c", "arm 'c' does not have"),
        (ga.AtLeast(2), [180, 100, 20, 170], "positive", "", "", "does not say which"),
        (ga.AtLeast(1), [20, 20, 20, 20], "negative", "", "abcd", "none of the 4 arms"),
    ],
)
def test_verdict_lists_classified_arms(question, sums, answer, good, bad, expected_text):
    verdict = create_study_from_sums(question, sums).verdict
    assert (verdict.answer, verdict.good, verdict.bad) == (answer, tuple(good), tuple(bad))
    assert expected_text in verdict.statement


def test_bad_label_needs_higher_critical_value_than_negative_answer():
    def get_verdict(other_sum):
        study = ga.Study(create_problem(), range(1000))
        study.add_totals([200] * 1000, [70] + [other_sum] * 999)
        return study.verdict

    assert (get_verdict(100).bad, get_verdict(70).answer) == ((), "negative")


@pytest.mark.parametrize("algorithm", ["scout", pytest.param("hdoc", marks=pytest.mark.slow)])
@pytest.mark.parametrize("rewards", MODELS)
def test_labels_are_reported_while_undecided_and_persist(algorithm, rewards):
    problem = create_problem(ga.Classify(), rewards)
    reward_table, study, labeled_arm_sets = (
        draw_rewards(problem, [0.3, 0.9, 0.2, 0.75]),
        ga.Study(problem, ARMS, 0, algorithm),
        [],
    )
    counts = dict.fromkeys(ARMS, 0)
    while study.verdict.answer == "undecided":
        labeled_arm_sets.append({*study.verdict.good, *study.verdict.bad})
        arm = study.ask()
        assert (
            arm not in labeled_arm_sets[-1]
            and labeled_arm_sets[-1] >= labeled_arm_sets[max(0, len(labeled_arm_sets) - 2)]
        )
        study.tell(arm, reward_table[ARMS.index(arm)][counts[arm]])
        counts[arm] += 1
    assert (study.verdict.good, study.verdict.bad, len(labeled_arm_sets[-1])) == (("b", "d"), ("a", "c"), 3)
    assert ga.Study(problem, ARMS, 0, algorithm, data=study.observations()).verdict == study.verdict


@pytest.mark.slow
def test_labels_and_answer_have_error_rate_below_delta():
    rng, means, error_count = np.random.default_rng(0), np.array([0.5, 0.5, 0.5, 0.499, 0.499]), 0
    for _ in range(150):
        study, has_error = ga.Study(create_problem(ga.Find(2), delta=0.3), range(5)), False
        for size in (5, 10, 20, 40, 80, 160, 320, 640):
            study.add_totals([size] * 5, rng.binomial(size, means))
            verdict = study.verdict
            has_error |= (
                verdict.answer == "negative"
                or any(a > 2 for a in verdict.good)
                or any(a < 3 for a in verdict.bad)
            )
        error_count += has_error
    assert error_count > 0
    assert binomtest(error_count, 150, 0.3, alternative="greater").pvalue > 0.01


def test_label_is_withheld_until_sigma_check_passes():
    def get_verdict(*mistyped):
        rows = [("sampled", value) for value in [59, 61, 60, 62] * 5] + [
            ("suspect", value) for value in mistyped
        ]
        problem = ga.Problem(ga.Classify(), 70, rewards=ga.Gaussian(2))
        return ga.Study(
            problem, ["sampled", "suspect", "unseen"], data=pd.DataFrame(rows, columns=["arm", "reward"])
        ).verdict

    assert (get_verdict(604).good, get_verdict(604).bad) == ((), ("sampled",))
    assert get_verdict(604, 60, 61).good == ()
    assert get_verdict(90, 91, 89).good == ("suspect",)
