"""Each preset against the reference implementation of its rule, on the same rewards."""

from functools import partial

import numpy as np
import pytest
from reference import randomized_samplers, samplers, stopping_rules
from reference.comparison import (
    SIGNIFICANCE_LEVEL,
    assert_same_arms,
    assert_same_stopping_time,
    compute_paired_p_value,
    compute_trace_p_value,
    create_at_least_case,
    create_find_one_case,
    create_reference_trial,
    run_kernel_trials,
)
from reference.see import sample_see
from scipy import stats

from goodarms.methods.registry import load_presets

pytestmark = pytest.mark.slow

li_glr = partial(stopping_rules.check_glr, is_exact=False)

TABATA_REFERENCES = {
    "tabata2023/c_tracking": (samplers.sample_c_tracking, stopping_rules.check_tabata_joint),
    "tabata2023/d_tracking": (samplers.sample_d_tracking, stopping_rules.check_tabata_joint),
    "tabata2023/lucb": (samplers.sample_lucb, stopping_rules.check_tabata_elimination),
    "tabata2023/ugape": (samplers.sample_ugape, stopping_rules.check_tabata_elimination),
    "tabata2023/apt": (partial(samplers.sample_apt, inverted=True), stopping_rules.check_tabata_elimination),
    "tabata2023/hdoc": (samplers.sample_tabata_hdoc, stopping_rules.check_tabata_elimination),
}
LI_REFERENCES = {
    "li2025/see": (partial(sample_see, beta_scale=1 / 4), stopping_rules.skip_check),
    "li2025/hdoc": (samplers.sample_hdoc, stopping_rules.check_radius),
    "li2025/lucb_g": (samplers.sample_lucb_g, stopping_rules.check_radius),
    "li2025/lil_hdoc": (
        partial(samplers.sample_hdoc, opening_rounds=200),
        partial(stopping_rules.check_lil_radius, offset=2),
    ),
    "li2025/apgai": (samplers.sample_apgai, li_glr),
    "li2025/tas": (partial(samplers.sample_tas, exploration=1), li_glr),
}
RANDOMIZED_REFERENCES = {
    "tabata2023/p_tracking": (randomized_samplers.draw_p_tracking_arms, stopping_rules.check_tabata_joint),
    "tabata2023/thompson_cb": (
        randomized_samplers.draw_thompson_cb_arms,
        stopping_rules.check_tabata_elimination,
    ),
    "li2025/murphy": (randomized_samplers.draw_murphy_arms, li_glr),
}

SEVEN_MEANS = [0.1, 0.25, 0.35, 0.65, 0.7, 0.8, 0.9]
FORTY_MEANS = [*np.linspace(0, 0.3, 22), *np.linspace(0.7, 1, 18)]
TABATA_CASES = {
    "one good arm": create_at_least_case(1, [0.7]),
    "one bad arm": create_at_least_case(1, [0.3]),
    "two arms, L = 1": create_at_least_case(1, [0.3, 0.7]),
    "two arms, L = K": create_at_least_case(2, [0.3, 0.7]),
    "positive": create_at_least_case(3, SEVEN_MEANS),
    "negative": create_at_least_case(5, SEVEN_MEANS),
    "L = 1, negative": create_at_least_case(1, [0.3, 0.1, 0.3, 0.2, 0.25]),
    "L = K, positive": create_at_least_case(5, [0.7, 0.9, 0.7, 0.8, 0.75]),
    "constant arms": create_at_least_case(3, [0, 1, 1, 0, 1, 1]),
    "two levels": create_at_least_case(2, [0.3] * 3 + [0.7] * 6),
    "surplus arms on ξ": create_at_least_case(2, [0.5, 0.8, 0.5, 0.2, 0.8], max_pulls=400),
    "deciding arm on ξ": create_at_least_case(2, [0.5, 0.9, 0.1], delta=1e-6, max_pulls=400),
    "low threshold": create_at_least_case(2, [0.02, 0.5, 0.05, 0.4, 0.45], threshold=0.2),
    "the paper's δ": create_at_least_case(2, [0, 0.2, 0.8, 0.9, 1], delta=1e-16),
    "forty, positive": create_at_least_case(10, FORTY_MEANS, delta=1e-8, max_pulls=600),
    "forty, negative": create_at_least_case(30, FORTY_MEANS, delta=1e-8, max_pulls=600),
    "forty, large δ": create_at_least_case(30, FORTY_MEANS, max_pulls=300),
}
LI_CASES = {
    "one good arm": create_find_one_case([0.9]),
    "one bad arm": create_find_one_case([0.1]),
    "two arms": create_find_one_case([0.3, 0.9]),
    "positive": create_find_one_case([0.2, -0.3, 0.95, 0.4, 0.8, 0.1, 0.45]),
    "negative": create_find_one_case([0.0, -0.3, 0.1, -1, 0.05]),
    "surplus arms on ξ": create_find_one_case([0.5, 0.5, 1.0, 0.5]),
    "deciding arm on ξ": create_find_one_case([0.0, 0.5, -0.5], max_pulls=1500),
    "classified in the initial round": create_find_one_case([-20, 0, 20, 0]),
    "large δ": create_find_one_case([0.4, 0.8, 0.2], delta=0.6),
    "forty, positive": create_find_one_case(np.linspace(-0.5, 1.1, 40), max_pulls=9000),
    "forty, negative": create_find_one_case(np.linspace(-2, -0.2, 40), max_pulls=9000),
}


def test_every_preset_has_reference_implementation():
    assert {*TABATA_REFERENCES, *LI_REFERENCES, *RANDOMIZED_REFERENCES} == set(load_presets())


@pytest.mark.parametrize("case", TABATA_CASES)
@pytest.mark.parametrize("name", TABATA_REFERENCES)
def test_tabata_preset_matches_reference_pulls(name, case):
    assert_same_arms(name, *TABATA_REFERENCES[name], TABATA_CASES[case])


@pytest.mark.parametrize("case", LI_CASES)
@pytest.mark.parametrize("name", LI_REFERENCES)
def test_li_preset_matches_reference_pulls(name, case):
    assert_same_arms(name, *LI_REFERENCES[name], LI_CASES[case], seeds=range(1 if "forty" in case else 2))


@pytest.mark.parametrize("name", LI_REFERENCES)
def test_li_preset_matches_reference_tie_breaking(name):
    case = create_find_one_case([0.25, 0.75, 0.25, 0.75, 0.0], max_pulls=2000)
    rewards = np.round(case.draw_rewards(0))
    (outcome,) = run_kernel_trials(name, case, rewards)
    trial = create_reference_trial(case, rewards, outcome.pulled_arms).run_rules(
        *LI_REFERENCES[name], case.max_pulls
    )
    assert outcome == (trial.pulled_arms, trial.answer, trial.identified_arm)
    assert trial.near_tie_count <= 0.02 * trial.n


@pytest.mark.parametrize(
    ("first_rewards", "later_reward", "answer"),
    [
        pytest.param(
            [9.0], 0.25, "undecided", id="a high first reward is stored in Q, and exploitation fails"
        ),
        pytest.param([0.5] * 6000, 1.5, "positive", id="exploration runs out of pulls"),
    ],
)
def test_see_matches_reference_phase_transitions(first_rewards, later_reward, answer):
    case = create_find_one_case([0.5], max_pulls=8000)
    rewards = np.full((1, case.max_pulls), later_reward)
    rewards[0, : len(first_rewards)] = first_rewards
    (outcome,) = run_kernel_trials("li2025/see", case, rewards)
    trial = create_reference_trial(case, rewards).run_rules(*LI_REFERENCES["li2025/see"], case.max_pulls)
    assert outcome == (trial.pulled_arms, answer, trial.identified_arm)


def test_see_resumes_exploration_after_failed_exploitation():
    case = create_find_one_case([0.0, 1.2, 0.3], max_pulls=20_000)
    rewards = case.draw_rewards(0)
    rewards[0, 0] = 4.2  # exceeds the first phase's radius, but not the second's
    (outcome,) = run_kernel_trials("li2025/see", case, rewards)
    trial = create_reference_trial(case, rewards).run_rules(*LI_REFERENCES["li2025/see"], case.max_pulls)
    assert outcome == (trial.pulled_arms, "positive", 1)
    assert trial.counts[0] > 500 * np.log(4 * 5 * 3 / 0.01)  # the whole of the first exploitation


@pytest.mark.parametrize(
    ("name", "sampler", "stopping_rule", "case"),
    [
        (
            "tabata2023/apt",
            partial(samplers.sample_apt, inverted=False),
            stopping_rules.check_tabata_elimination,
            create_at_least_case(3, SEVEN_MEANS),
        ),
        (
            "tabata2023/hdoc",
            samplers.sample_hdoc,
            stopping_rules.check_tabata_elimination,
            create_at_least_case(3, SEVEN_MEANS),
        ),
        (
            "tabata2023/c_tracking",
            samplers.sample_c_tracking,
            stopping_rules.check_kaufmann_koolen,
            create_at_least_case(3, SEVEN_MEANS),
        ),
        ("li2025/tas", partial(samplers.sample_tas, exploration=0.5), li_glr, LI_CASES["positive"]),
    ],
)
def test_reference_comparison_distinguishes_preset_from_textbook_rule(name, sampler, stopping_rule, case):
    with pytest.raises(AssertionError, match=r"first difference|stopping times or answers differ"):
        assert_same_arms(name, sampler, stopping_rule, case)


@pytest.mark.parametrize(
    ("name", "case"),
    [
        (name, case)
        for name in RANDOMIZED_REFERENCES
        for case in (LI_CASES if "li2025" in name else TABATA_CASES)
    ],
)
def test_randomized_preset_matches_reference_stopping_time(name, case):
    assert_same_stopping_time(
        name, RANDOMIZED_REFERENCES[name][1], (LI_CASES if "li2025" in name else TABATA_CASES)[case]
    )


TRACE_CASES = [
    *[
        pytest.param(name, case, id=f"{name}, {label}")
        for name in ("tabata2023/p_tracking", "tabata2023/thompson_cb")
        for label, case in {
            "positive": create_at_least_case(3, [0.3, 0.4, 0.45, 0.6, 0.6, 0.65, 0.7], delta=1e-4),
            "negative": create_at_least_case(4, [0.3, 0.35, 0.4, 0.4, 0.6, 0.7], delta=1e-4),
            "short trials": create_at_least_case(2, [0.0, 0.3, 0.6, 1.0], max_pulls=25),
            "forty": create_at_least_case(12, np.linspace(0, 1, 40), delta=1e-16),
        }.items()
    ],
    *[
        pytest.param("li2025/murphy", case, id=f"li2025/murphy, {label}")
        for label, case in {
            "positive": create_find_one_case([0.3, 0.45, 0.55, 0.6, 0.65]),
            "negative": create_find_one_case([0.0, 0.1, 0.2, 0.25, 0.3], max_pulls=6000),
            "many arms": create_find_one_case(np.linspace(0.2, 0.7, 150), max_pulls=2000),
        }.items()
    ],
]


@pytest.mark.parametrize(("name", "case"), TRACE_CASES)
def test_randomized_preset_matches_reference_arm_distribution(name, case):
    has_initial_round = name != "tabata2023/thompson_cb"
    assert (
        compute_trace_p_value(name, *RANDOMIZED_REFERENCES[name], case, 10_000, has_initial_round)
        > SIGNIFICANCE_LEVEL
    )


def test_distribution_comparison_detects_wider_posterior():
    def sample_with_wider_posterior(trial, states, rng):
        return randomized_samplers.draw_murphy_arms(
            trial, states._replace(counts=0.6 * states.counts, sums=0.6 * states.sums), rng
        )

    case = create_find_one_case(np.linspace(0.2, 0.7, 150), max_pulls=2000)
    assert (
        compute_trace_p_value("li2025/murphy", sample_with_wider_posterior, li_glr, case, 10_000)
        < SIGNIFICANCE_LEVEL
    )


def sample_arms_after_initial_round(name, case, draw_count):
    K = len(case.means)
    case, rewards = case._replace(max_pulls=K + 1), np.array(case.means, float)[:, None]
    selected_arms = [
        outcome.pulled_arms[K] for outcome in run_kernel_trials(name, case, rewards, range(draw_count))
    ]
    return create_reference_trial(case, rewards).run_rules(
        samplers.sample_uniform, stopping_rules.skip_check, K
    ), np.array(selected_arms)


@pytest.mark.parametrize(
    "first_rewards",
    [
        pytest.param([0.1, 0.9, 1.4, -0.5, 0.5], id="positive"),
        pytest.param([-0.5, -1.0, -0.2], id="negative"),
        pytest.param([-6.5, -6.6, -6.8, -6.4], id="a good arm has a probability of 1e-11"),
        pytest.param(np.linspace(-1, 2, 200), id="the largest draw is far above ξ"),
        pytest.param(np.linspace(-4, -2, 200), id="many arms, all below ξ"),
    ],
)
def test_murphy_matches_quadrature_at_fixed_state(first_rewards):
    case, draw_count = create_find_one_case(first_rewards, delta=1e-30), 8000
    trial, selected_arms = sample_arms_after_initial_round("li2025/murphy", case, draw_count)
    probabilities = randomized_samplers.compute_murphy_probabilities(trial)
    _, bins = np.unique((20 * (probabilities.cumsum() - probabilities)).astype(int), return_inverse=True)
    expected = draw_count * np.bincount(bins, probabilities)
    assert (
        stats.chisquare(np.bincount(bins[selected_arms], minlength=len(expected)), expected).pvalue
        > SIGNIFICANCE_LEVEL
    )


@pytest.mark.parametrize(("L", "threshold"), [(1, 0.5), (3, 0.5), (5, 0.3), (2, 0.8)])
def test_p_tracking_matches_reference_draws_at_fixed_state(L, threshold):
    case, draw_count = create_at_least_case(L, [1, 0, 0, 1, 1], delta=1e-16, threshold=threshold), 4000
    trial, selected_arms = sample_arms_after_initial_round("tabata2023/p_tracking", case, draw_count)
    state = trial.counts, trial.sums, trial.active
    states = randomized_samplers.States(
        *(np.tile(column, (draw_count, 1)) for column in state), np.zeros(draw_count)
    )
    assert (
        compute_paired_p_value(
            selected_arms, randomized_samplers.draw_p_tracking_arms(trial, states, np.random.default_rng(0))
        )
        > SIGNIFICANCE_LEVEL
    )
