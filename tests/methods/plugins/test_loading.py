"""Loading and simulating a plug-in file."""

import pandas as pd
import pytest
from numba.core.runtime import _nrt_python, rtsys

import goodarms as ga
from goodarms.engine.trials import load_kernel
from goodarms.exceptions import InvalidArgumentError, PluginError
from goodarms.methods.plugins.loading import list_checked_questions, load_plugin_file
from goodarms.methods.registry import resolve_algorithm

PROBLEM = ga.Problem(ga.FindOne(), 0.5, 0.01, rewards=ga.Gaussian(0.5))
MEANS = [0.1, 0.3, 0.8]
ROUND_ROBIN = """
def sample(run):
    while True:
        yield run.now.pulls % run.K
"""


@pytest.mark.parametrize("name", ["example", "scout", "murphy", "see"])
@pytest.mark.slow
def test_interpreted_trials_match_compiled_trials(example_path, name):
    algorithm = example_path if name == "example" else name
    expected = ga.simulate(PROBLEM, MEANS, algorithm, trials=10)
    assert expected.correct.all()
    pd.testing.assert_frame_equal(expected, ga.simulate(PROBLEM, MEANS, algorithm, trials=10, compiled=False))


@pytest.mark.slow
def test_plugin_uses_builtin_stopping_rules(plugin_factory):
    constant_arms, path = [[0.2], [0.4], [0.7]], plugin_factory(ROUND_ROBIN)
    expected = ga.simulate(PROBLEM, constant_arms, "uniform", trials=1, shuffle=False)
    actual = ga.simulate(PROBLEM, constant_arms, str(path), trials=1, shuffle=False)
    pd.testing.assert_frame_equal(expected, actual)
    glr_trials = ga.simulate(PROBLEM, constant_arms, path, trials=1, shuffle=False, stopping="glr")
    assert glr_trials.pulls[0] > expected.pulls[0]


@pytest.mark.slow
def test_plugin_reloads_edited_stopping_rule(plugin_factory):
    template = "def stop(run):\n    while run.now.pulls < {}:\n        yield\n    answer_negative(run)\n"
    fingerprints = set()
    for pull_count in (7, 9):
        path = plugin_factory(ROUND_ROBIN + template.format(pull_count))
        trials = ga.simulate(PROBLEM, MEANS, path, trials=2)
        assert (trials.pulls.tolist(), trials.answer[0]) == ([pull_count, pull_count], "negative")
        fingerprints.add(resolve_algorithm(path, PROBLEM).fingerprint)
    assert len(fingerprints) == 2


@pytest.mark.slow
def test_plugin_reloads_edited_local_module(plugin_factory, tmp_path):
    path = plugin_factory(
        "from budget_rule import has_budget\n"
        + ROUND_ROBIN
        + "def stop(run):\n    while has_budget(run):\n        yield\n    answer_negative(run)\n"
    )
    (tmp_path / "budget_rule.py").write_text(
        "from budget.values import MAX_PULLS\ndef has_budget(run): return run.now.pulls < MAX_PULLS\n"
    )
    (tmp_path / "budget").mkdir()
    fingerprints = set()
    for max_pulls in (7, 9):
        (tmp_path / "budget/values.py").write_text(f"MAX_PULLS = {max_pulls}\n")
        assert ga.simulate(PROBLEM, MEANS, path, trials=1).pulls.tolist() == [max_pulls]
        fingerprints.add(resolve_algorithm(path, PROBLEM).fingerprint)
    assert len(fingerprints) == 2


@pytest.mark.parametrize(
    ("statement", "is_compiled", "message"),
    [
        ("answer_positive(run, -1)", True, r"must identify 1 of the arms .* got \[-1\]"),
        ("answer_positive(run, run.K)", False, r"must identify 1 of the arms .* got \[3\]"),
        ("run.now.answer = 1", False, r"must identify 1 of the arms .* got \[\]"),
        ("run.now.answer = 2", False, "must be -1, 0 or 1, got 2"),
    ],
)
@pytest.mark.slow
def test_simulate_rejects_invalid_plugin_answer(plugin_factory, statement, is_compiled, message):
    path = plugin_factory(ROUND_ROBIN + f"def stop(run):\n    yield\n    {statement}\n")
    with pytest.raises(PluginError, match=message):
        ga.simulate(PROBLEM, MEANS, path, trials=1, compiled=is_compiled)


@pytest.mark.parametrize("question", [ga.AtLeast(2), ga.FindOne(), ga.Find(2), ga.Classify()])
@pytest.mark.parametrize("rewards", [ga.Bernoulli(), ga.Bounded(0, 1), ga.Gaussian(1), ga.Gaussian()])
def test_plugin_without_declarations_gets_documented_defaults(plugin_factory, question, rewards):
    problem = ga.Problem(question, 0.5, rewards=rewards)
    path = plugin_factory(ROUND_ROBIN, header="")
    assert next(iter(load_plugin_file(path).resolve_options(problem))) == "evalue"
    assert list_checked_questions(path) == ("at_least", "find_one")
    path = plugin_factory(ROUND_ROBIN + "def stop(run): yield", header="")
    is_supported = question.name in ("at_least", "find_one") and rewards.name != "normal"
    assert ("own" in load_plugin_file(path).resolve_options(problem)) == is_supported


@pytest.mark.slow
def test_plugin_with_builtin_stopping_rule_serves_classify(plugin_factory):
    problem = ga.Problem(ga.Classify(), 0.2, 1e-6, rewards=ga.Bernoulli())
    trials = ga.simulate(problem, [0.9, 0, 0.7], plugin_factory(ROUND_ROBIN, header=""), 5)
    assert trials.arms.map(sorted).tolist() == [[0, 2]] * 5


@pytest.mark.slow
def test_plugin_with_own_stopping_rule_serves_find_only_if_declared(plugin_factory):
    problem = ga.Problem(ga.Find(2), 0.5, rewards=ga.Bernoulli())
    stop = "def stop(run):\n    while True:\n        yield\n        settle(run, run.now.arm, run.now.reward > 0)\n"
    path = plugin_factory(ROUND_ROBIN + stop, header="from goodarms.rules import settle\n")
    with pytest.raises(InvalidArgumentError, match="serves at_least and find_one"):
        ga.simulate(problem, [1, 0, 1], path)
    path.write_text(path.read_text() + "QUESTIONS = 'find'\n")
    [trial] = ga.simulate(problem, [1, 0, 1], path, 1, shuffle=False).itertuples()
    assert (trial.arms, trial.times, trial.correct) == ([0, 2], [1, 3], True)
    assert list_checked_questions(path) == ("find",)


@pytest.mark.slow
def test_compiled_plugin_frees_arrays_held_across_yield(plugin_factory):
    path = plugin_factory("""
        def sample(run):
            counts = np.zeros(run.K)
            while True:
                arm = np.argmin(counts)
                yield arm
                counts[arm] += 1
    """)
    ga.simulate(PROBLEM, MEANS, path, trials=1)
    _nrt_python.memsys_enable_stats()
    before = rtsys.get_allocation_stats()
    ga.simulate(PROBLEM, MEANS, path, trials=50, threads=1)
    after = rtsys.get_allocation_stats()
    _nrt_python.memsys_disable_stats()
    allocation_count, free_count = after.alloc - before.alloc, after.free - before.free
    assert free_count >= 50
    assert allocation_count - free_count <= 2  # numba's handles on the two generators


@pytest.mark.slow
def test_compiled_plugin_has_bounds_checks(plugin_factory):
    path = plugin_factory(
        "def sample(run):\n    values = floats(run, 2)\n    values[run.K] = 1\n    yield 0\n"
    )
    with pytest.raises(IndexError):
        ga.simulate(PROBLEM, MEANS, path, trials=1)


def test_simulate_suggests_suffix_for_path_without_one():
    with pytest.raises(InvalidArgumentError, match=r"must end in \.py"):
        ga.simulate(PROBLEM, MEANS, "mine")


def test_simulate_reports_missing_plugin_path(tmp_path):
    with pytest.raises(PluginError, match=r"cannot read the algorithm file .*absent\.py"):
        ga.simulate(PROBLEM, MEANS, tmp_path / "absent.py")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("STOPPING = ['evalue']" + ROUND_ROBIN, r"STOPPING in .* must be one of .*, got \['evalue'\]"),
        ("REWARDS = [['gaussian']]" + ROUND_ROBIN, r"REWARDS in .* must be one or more of bernoulli"),
        ("def sample(run, mode='fast'): yield 0", r"int, float or bool default, got `mode='fast'`"),
    ],
)
def test_load_plugin_file_rejects_invalid_declaration(plugin_factory, source, message):
    with pytest.raises(PluginError, match=message):
        load_plugin_file(plugin_factory(source))


@pytest.mark.slow
def test_plugin_sweep_is_independent_of_file_name_and_compiles_once(example_path, tmp_path):
    renamed_path = example_path.copy(tmp_path / "other.py")
    original, renamed = (
        ga.simulate(PROBLEM, MEANS, f"{path}[beta=[0,1]]", 5, compiled=path == example_path).pulls.tolist()
        for path in (example_path, renamed_path)
    )
    assert original == renamed
    assert original[:5] != original[5:]
    assert len(load_kernel(resolve_algorithm(example_path, PROBLEM)).signatures) == 1
