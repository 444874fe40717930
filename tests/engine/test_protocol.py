"""An order-invariant rule and the same steps inside a generator make the same pulls."""

from dataclasses import replace

import numpy as np
import pytest

import goodarms as ga
from goodarms.engine.protocol import SamplingRule, StoppingRule
from goodarms.engine.state import summarize_arm
from goodarms.engine.trials import run_trials, trace_trial
from goodarms.methods.registry import resolve_algorithm

MEANS = [0.05, 0.95, 0.1, 0.9]
OPTIONS = {"seed": 0, "shuffle": True, "max_pulls": 2000}


def wrap_sampling_rule(rule):
    def generate_pulls(run):
        state = rule.init(run, *rule.arguments)
        while True:
            arm = rule.select_arm(run, state)
            yield arm
            rule.update(run, state, summarize_arm(run, arm))

    return SamplingRule.from_generator(generate_pulls)


def wrap_stopping_rule(rule):
    def generate_checks(run):
        state = rule.init(run, *rule.arguments)
        while True:
            yield 0
            summary = summarize_arm(run, run.now.arm)
            rule.update(run, state, summary)
            rule.commit(run, state, summary)
            run.now.answer = rule.decide(run, state)

    return StoppingRule.from_generator(generate_checks)


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("question", "rewards", "tolerance"),
    [
        (ga.FindOne(), ga.Bernoulli(), 0),
        (ga.Find(2), ga.Bounded(0, 1), 0),
        (ga.Find(3), ga.Gaussian(0.2), 0.1),
        (ga.Classify(), ga.Gaussian(0.2), 0),
        (ga.AtLeast(2), ga.Bernoulli(), 0),
        (ga.AtLeast(1), ga.Gaussian(), 0.5),
    ],
)
def test_order_invariant_rule_matches_its_generator_form(question, rewards, tolerance, compiled):
    problem = ga.Problem(question, 0.5, rewards=rewards, tolerance=tolerance)
    algorithm = resolve_algorithm("scout", problem)
    wrapped = replace(
        algorithm,
        sampling_rule=wrap_sampling_rule(algorithm.sampling_rule),
        stopping_rule=wrap_stopping_rule(algorithm.stopping_rule),
    )
    assert algorithm.is_order_invariant and not wrapped.is_order_invariant
    for run_algorithm, trials in (trace_trial, 1), (run_trials, range(1, 2)):
        expected = run_algorithm(problem, MEANS, algorithm, trials, compiled=compiled, **OPTIONS)
        np.testing.assert_equal(
            run_algorithm(problem, MEANS, wrapped, trials, compiled=False, **OPTIONS), expected
        )
    assert len(MEANS) < expected["pulls"][0] < OPTIONS["max_pulls"]
