import pytest
from reference import samplers, stopping_rules
from reference.comparison import assert_same_arms, create_find_one_case

import goodarms as ga

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("means", "answer"), [([-1.0, 0.9, 0.1, 2.0], "positive"), ([-1.0, -0.2, -0.5], "negative")]
)
def test_best_arm_matches_reference(means, answer):
    case = create_find_one_case(means)
    trials = assert_same_arms("best_arm", samplers.sample_best_arm, stopping_rules.skip_check, case)
    assert {trial.answer for trial in trials} == {answer}


def test_best_arm_own_stopping_rule_does_not_terminate_on_tied_arms():
    problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
    answers = [
        set(ga.simulate(problem, [2, 2], "best_arm", 5, stopping=stopping, max_pulls=10**4).answer)
        for stopping in ("own", "evalue")
    ]
    assert answers == [{"undecided"}, {"positive"}]
