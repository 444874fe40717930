"""`ga.check` on valid and invalid plug-ins."""

import pytest

import goodarms as ga

pytestmark = pytest.mark.slow

ROUND_ROBIN = """
def sample(run):
    while True:
        yield run.now.pulls % run.K
"""
UNCALIBRATED_STOPPING_RULE = """
def stop(run):
    while True:
        if run.counts.min() >= 30:
            best = run.means.argmax()
            answer_positive(run, best) if run.means[best] > 0 else answer_negative(run)
        yield
"""


def test_check_accepts_example(example_path):
    assert ga.check(example_path) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def sample(run:", "failed to load: SyntaxError"),
        ("def choose(run): yield 0", "must define sample(run)"),
        ("def sample(run): return 0", "uses yield"),
        (
            "QUESTIONS = 'best_arm'" + ROUND_ROBIN,
            "one or more of at_least, find_one, find, classify, got 'best_arm'",
        ),
        ("STOPPING = 'kaufmann_koolen'" + ROUND_ROBIN, "for the question find_one, got 'kaufmann_koolen'"),
        ("def sample(run):\n    while True:\n        pass\n    yield 0", "reach a yield? (it was on line"),
        ("import sys\nsys.exit(3)", "exit status 3"),
        ("def sample(run):\n    yield run.K", "from 0 to run.K − 1, got 5"),
        ("def sample(run):\n    yield run.t", "no attribute 't'; run has K, L,"),
        ("def sample(run):\n    yield 0.0", "from 0 to run.K − 1, got 0.0"),
        ("def sample(run):\n    yield 0", "returns before there is an answer"),
        ("def sample(run):\n    run.sums[0] = 9\n    yield 0", "line 6: ValueError"),
        ("def sample(run):\n    yield 0\n    answer_negative(run)", "invalidates the guarantee"),
        ("def sample(run):\n    while True:\n        yield 0", "does not terminate within 200,000 pulls"),
        ("def sample(run):\n    while True:\n        yield np.random.randint(run.K)", "run.rng only"),
        (
            "import statistics\ndef sample(run):\n    while True:\n        yield statistics.mode([0])",
            "compile",
        ),
        (ROUND_ROBIN + UNCALIBRATED_STOPPING_RULE, "error rate significantly exceeds δ"),
    ],
)
def test_check_reports_violation(plugin_factory, source, expected):
    (violation,) = ga.check(plugin_factory(source))
    assert expected in violation
