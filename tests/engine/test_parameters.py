"""A rule's parameters are set by name, and reach the kernel at run time."""

from dataclasses import replace

import numpy as np
import pytest
from reference.comparison import Case, run_kernel_trials

import goodarms as ga
from goodarms.engine.trials import load_kernel, trace_trial
from goodarms.exceptions import InvalidArgumentError, PluginError
from goodarms.methods.registry import resolve_algorithm

PROBLEM = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))


def list_first_pulls(algorithm, **parameters):
    algorithm = replace(algorithm, sampling_rule=algorithm.sampling_rule.replace_parameters(**parameters))
    return trace_trial(PROBLEM, [[0.6], [-1.0]], algorithm, 0, seed=0, shuffle=False, max_pulls=6)[0].tolist()


def run_study(study, reward_sequences, max_pulls=4000):
    """Return the arms that `study` requests. Its arm names are the row indices of `reward_sequences`."""
    pulled_arms = []
    while study.verdict.answer == "undecided" and len(pulled_arms) < max_pulls:
        arm = study.ask()
        study.tell(arm, reward_sequences[arm][pulled_arms.count(arm)])
        pulled_arms.append(arm)
    return pulled_arms


@pytest.mark.slow
def test_replace_parameters_changes_pulls_without_recompiling():
    hdoc = resolve_algorithm("hdoc", PROBLEM)
    assert list_first_pulls(hdoc) == [0, 1, 0, 0, 0, 0]
    assert list_first_pulls(hdoc, square_root=True, opening_rounds=3.0) == [0, 1, 0, 1, 0, 1]
    assert len(load_kernel(hdoc).signatures) == 1
    preset, variant = (resolve_algorithm(name, PROBLEM) for name in ("li2025/tas", "d_tracking"))
    assert load_kernel(preset) is load_kernel(variant)


def test_replace_parameters_rejects_unknown_name():
    message = "hdoc has no parameter 'rounds'; it has opening_rounds, square_root"
    with pytest.raises(InvalidArgumentError, match=message):
        list_first_pulls(resolve_algorithm("hdoc", PROBLEM), rounds=3)


@pytest.mark.slow
def test_replace_parameters_applies_to_plugin(tmp_path):
    (tmp_path / "plugin.py").write_text("def sample(run, arm=0):\n    while True:\n        yield arm\n")
    plugin = resolve_algorithm(tmp_path / "plugin.py", PROBLEM)
    assert (list_first_pulls(plugin), list_first_pulls(plugin, arm=1)) == ([0] * 6, [1] * 6)


@pytest.mark.parametrize(
    ("algorithm", "message"),
    [
        ("see[decides=false]", "no parameter 'decides'"),
        ("tas[exact_threshold=false]", "no parameter 'exact_threshold'"),
        ("li2025/tas[exploration=0.5]", "exactly as published"),
        ("tas[tracking=e]", "must be c or d"),
        ("tas[exploration=2]", "between 0 and 1"),
        ("tas[exploration=nan]", "finite number"),
        ("hdoc[opening_rounds=1.5]", "must be an integer"),
        ("hdoc[square_root=2]", "true or false"),
        ("tas[tracking]", "each setting once"),
        ("tas[tracking=[d,d]]", "different ones"),
        ("hdoc[stopping=glr]", "stopping for hdoc .* got 'glr'"),
        ({"name": "tas", "parameters": {}}, "a dict with the keys"),
        (["scout", "scout"], "give one a label"),
        ([], "empty"),
    ],
)
def test_simulate_rejects_invalid_algorithm_spec(algorithm, message):
    with pytest.raises(InvalidArgumentError, match=message):
        ga.simulate(PROBLEM, [0, 1], algorithm)


def test_simulate_rejects_function_that_is_not_generator():
    with pytest.raises(PluginError, match="uses yield"):
        ga.simulate(PROBLEM, [0, 1], len)


@pytest.mark.slow
def test_sweep_gives_each_combination_its_title():
    algorithms = [
        "tas[tracking=D, exploration=[0.25,1]]",
        {"name": "scout", "params": {"optimism": range(3, 5)}, "label": "S"},
        "tas[stopping=evalue]",
        "tas[tracking=d,label='Mine, too']",
    ]
    trials = ga.simulate(PROBLEM, [0, 1], algorithms, 2)
    assert trials.algorithm.unique().tolist() == [
        "tas[tracking=d,exploration=0.25]",
        "tas[tracking=d,exploration=1]",
        "S[optimism=3]",
        "S[optimism=4]",
        "tas[stopping=evalue]",
        "Mine, too",
    ]
    assert trials.pulls[-2:].tolist() == ga.simulate(PROBLEM, [0, 1], "d_tracking", 2).pulls.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("question", [ga.FindOne(), ga.Find(2), ga.AtLeast(2)])
def test_scout_parameters_change_pulls_equally_in_study_and_simulation(question):
    problem = replace(PROBLEM, question=question)
    reward_sequences = np.random.default_rng(0).normal([[0], [0.2], [0.8], [0.9]], 1, (4, 3000))
    default_arms, tuned_arms = (
        run_study(ga.Study(problem, range(4), algorithm=name), reward_sequences)
        for name in ("scout", "scout[optimism=30,prior_pulls=1]")
    )
    assert default_arms != tuned_arms
    parameters = {"optimism": 30, "prior_pulls": 1}
    [outcome] = run_kernel_trials("scout", Case(problem, []), reward_sequences, params=parameters)
    assert outcome.pulled_arms == tuned_arms[: len(outcome.pulled_arms)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "stopping"), [("scout", "glr"), ("uniform", "radius"), ("see", "glr")])
def test_sampling_rule_without_elimination_accepts_any_stopping_rule(name, stopping):
    e_value_trials, other_trials = (
        ga.simulate(PROBLEM, [0, 0.2, 1], name, 8, stopping=option, compiled=False, max_pulls=9000)
        for option in ("evalue", stopping)
    )
    assert other_trials.correct.all() and other_trials.pulls.mean() > e_value_trials.pulls.mean()
