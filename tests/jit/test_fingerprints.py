"""Which edits change a kernel key or a trial fingerprint. Each edit is applied to a copy of the package."""

import ast
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import pytest

import goodarms as ga
from goodarms.inference import confidence_sequences
from goodarms.jit import fingerprints
from goodarms.jit.fingerprints import Symbol
from goodarms.jit.tiered import TieredKernel
from goodarms.methods.registry import load_named_algorithms
from goodarms.study import totals
from goodarms.study.batch_kernel import create_batch_kernel
from goodarms.utils import dependencies

PROBLEMS = [
    ga.Problem(question, 0.5, rewards=rewards)
    for question, rewards in product(
        (ga.FindOne(), ga.AtLeast(2), ga.Find(2), ga.Classify()),
        (ga.Gaussian(1), ga.Bernoulli(), ga.Gaussian()),
    )
]
# Labeled as "name: sampling rule + stopping rule".
ALGORITHMS = {
    f"{name}: {resolved.sampling_rule.init.__name__} + {resolved.stopping_rule.init.__name__}": resolved
    for name, algorithm in load_named_algorithms().items()
    for problem in PROBLEMS
    for resolved in algorithm.resolve_options(problem).values()
}
BATCH_KERNELS = {
    f"study of {label}": create_batch_kernel(algorithm.steps)
    for label, algorithm in ALGORITHMS.items()
    if algorithm.is_order_invariant
}
TIERED_KERNELS = BATCH_KERNELS | {"intervals": confidence_sequences._KERNEL, "states": totals._KERNEL}
# Strings with a space that are not messages: the seed's separator, and text to remove from numba's errors.
HASHED_STRINGS = {" ", "Failed in nopython mode pipeline"}


def compute_keys():
    """Return the kernel keys and the trial fingerprints by label, bypassing the cached properties."""
    algorithms = {label: replace(algorithm) for label, algorithm in ALGORITHMS.items()}
    kernel_keys = {label: algorithm.kernel_key for label, algorithm in algorithms.items()}
    kernel_keys |= {label: TieredKernel._cache_key.func(kernel) for label, kernel in TIERED_KERNELS.items()}
    return kernel_keys, {label: algorithm.fingerprint for label, algorithm in algorithms.items()}


@pytest.fixture(scope="module")
def original_keys():
    return compute_keys()


@pytest.fixture
def find_changed_keys(original_keys, package, monkeypatch):
    """Return a function that lists the labels whose kernel keys, and whose fingerprints, differ in the copy."""

    def compare_keys():
        monkeypatch.setattr(dependencies, "_SOURCE_ROOT", package.root)
        monkeypatch.setattr(fingerprints, "_edited_modules", set())
        for name in ("_parse_module", "_parse_definition"):
            monkeypatch.setattr(fingerprints, name, cache(getattr(fingerprints, name).__wrapped__))
        return tuple(
            {label for label in old if old[label] != new[label]}
            for old, new in zip(original_keys, compute_keys(), strict=True)
        )

    return compare_keys


@pytest.fixture(scope="module")
def hashed_symbols():
    """Every definition that some kernel key or trial fingerprint covers, including those of a plug-in."""
    symbols, find_dependencies = set(), fingerprints.find_dependencies

    def record_dependencies(roots):
        symbols.update(found := find_dependencies(roots))
        return found

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fingerprints, "find_dependencies", record_dependencies)
        compute_keys()
    return symbols | find_dependencies([Symbol("goodarms.rules")])


def is_prose(node):
    is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_string and " " in node.value and node.value not in HASHED_STRINGS


def parse_source(module):
    return ast.parse(dependencies.get_source_path(module).read_bytes())


def select_labels(labels, *substrings):
    selected = {label for label in labels if any(substring in label for substring in substrings)}
    assert set() < selected < set(labels)
    return selected


@pytest.mark.slow
def test_keys_ignore_all_prose_comments_and_layout(package, find_changed_keys):
    reworded_count = 0
    for path in package.directory.rglob("*.py"):
        tree = ast.parse(path.read_bytes())
        for node in filter(is_prose, ast.walk(tree)):
            node.value, reworded_count = f"Reworded: {node.value}", reworded_count + 1
        path.write_text(ast.unparse(tree), "utf-8")
    assert reworded_count > 1000
    assert find_changed_keys() == (set(), set())


@pytest.mark.slow
def test_keys_ignore_definitions_that_no_trial_runs(package, find_changed_keys):
    package.replace_text("methods/sampling/hdoc.py", "#E69F00", "#000000")
    package.replace_text("methods/sampling/scout.py", "u_per_pull=300", "u_per_pull=301")
    package.replace_text("simulation/simulate.py", "10**8", "10**7")
    package.replace_text("engine/trials.py", "return trace[:, 0]", "return trace[:-1, 0]")
    package.replace_text("inference/sub_gaussian_test.py", "5e-4", "5e-3")
    assert find_changed_keys() == (set(), set())


@pytest.mark.slow
def test_hashed_definitions_contain_no_prose_outside_raise(hashed_symbols):
    prose = [
        (symbol, node.value)
        for symbol in hashed_symbols
        for statement in fingerprints._parse_module(symbol.module).statements.get(symbol.name, [])
        for node in filter(is_prose, ast.walk(statement))
    ]
    assert len(hashed_symbols) > 500
    assert prose == []


def test_compiled_functions_raise_without_message(hashed_symbols):
    """The key omits a message, so a cached kernel would keep raising the old one."""
    entry_points = [function for algorithm in ALGORITHMS.values() for function in algorithm.functions]
    entry_points += [kernel._function for kernel in TIERED_KERNELS.values()]
    names = {function.__name__ for function in entry_points} | {"run_trial_batch"}
    raises = [
        node
        for module in {symbol.module for symbol in hashed_symbols}
        for function in ast.walk(parse_source(module))
        if isinstance(function, ast.FunctionDef)
        and (function.name in names or any("jit_" in ast.unparse(item) for item in function.decorator_list))
        for node in ast.walk(function)
        if isinstance(node, ast.Raise)
    ]
    assert len(raises) >= 5
    assert [ast.unparse(node) for node in raises if isinstance(node.exc, ast.Call)] == []


def test_hashed_modules_use_only_imports_that_fingerprints_follow(hashed_symbols):
    for module in {symbol.module for symbol in hashed_symbols}:
        tree = parse_source(module)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [alias.name for alias in node.names]
                assert node in tree.body and not getattr(node, "level", 0), (module, ast.unparse(node))
                assert not any(name == "*" or name.startswith("goodarms") for name in names), module
    assert [s for s in hashed_symbols if s.name and not fingerprints._parse_definition(s).source] == []


def test_builtin_rules_are_not_closures():
    """A key covers a factory's source, but not the values that it binds."""
    assert [f for algorithm in ALGORITHMS.values() for f in algorithm.functions if f.__closure__] == []


def test_kernel_keys_differ_exactly_when_rules_differ(original_keys):
    rules = {label: (item.functions, item.shares_sample_paths) for label, item in ALGORITHMS.items()}
    rules |= TIERED_KERNELS
    pairs = {(rules[label], key) for label, key in original_keys[0].items()}
    assert len(pairs) == len(set(rules.values())) == len(set(original_keys[0].values()))


def test_every_tiered_kernel_is_listed():
    sources = (path.read_text("utf-8") for path in Path(ga.__file__).parent.rglob("*.py"))
    assert sum(source.count("TieredKernel(") for source in sources) == 3


ALL_TRIALS, ALL_KERNELS = set(ALGORITHMS), {*ALGORITHMS, *TIERED_KERNELS}


@pytest.mark.parametrize(
    ("file", "old", "new", "expected_kernels"),
    [
        # Python computes these, and passes the results to a kernel.
        ("questions/find.py", "SHARE = 0.75", "SHARE = 0.7", set()),
        ("questions/at_least.py", "math.log(self.L / delta)", "math.log(2 * self.L / delta)", set()),
        ("questions/base.py", "z_scores >= 0", "z_scores > 0", set()),
        ("engine/streams.py", "_BITS = 32", "_BITS = 31", set()),
        ("engine/state.py", "gaussian=not ", "gaussian=", set()),
        # The reward source and the loop are compiled into the trial kernels only.
        ("engine/sources.py", "] + convert_to_normal", "] - convert_to_normal", ALL_TRIALS),
        ("engine/counter_rng.py", "round(10)", "round(9)", ALL_TRIALS),
        ("engine/loop.py", "now.pulls < max_pulls", "now.pulls <= max_pulls", ALL_TRIALS),
        ("engine/trials.py", "bool(rule.plugin_digest)", "True", ALL_TRIALS),
        # A field order is compiled into each kernel that takes the tuple.
        (
            "engine/state.py",
            "    K: int\n    L: int\n",
            "    L: int\n    K: int\n",
            {*ALGORITHMS, *BATCH_KERNELS},
        ),
        ("inference/e_processes/t_test.py", "ALLOWANCE = 2.0", "ALLOWANCE = 3.0", ALL_KERNELS),
        (
            "inference/e_processes/__init__.py",
            "    TTestEProcess,\n)",
            "    TTestEProcess,\n)[::-1]",
            ALL_KERNELS,
        ),
        ("jit/compiler.py", '"error_model": "numpy"', '"error_model": "python"', ALL_KERNELS),
        (
            "jit/decorators.py",
            "forceinline=True, fastmath=False)",
            "forceinline=True, fastmath=True)",
            ALL_KERNELS,
        ),
        ("jit/extensions.py", '"!="', '"=="', ALL_KERNELS),
    ],
)
@pytest.mark.slow
def test_engine_edit_changes_every_fingerprint(package, find_changed_keys, file, old, new, expected_kernels):
    package.replace_text(file, old, new)
    assert find_changed_keys() == (expected_kernels, ALL_TRIALS)


@pytest.mark.parametrize(
    ("file", "old", "new", "substrings"),
    [
        ("methods/stopping/glr.py", "+ 0.5", "+ 0.6", ["stop_by_glr"]),
        ("inference/pooling.py", "MARGIN = 1e-6", "MARGIN = 1e-5", ["create_pooled_tests"]),
        ("methods/sampling/uniform.py", "yield active_arms[index]", "yield index", ["sample_uniform_active"]),
        ("methods/sampling/scout_index.py", "= -1e6", "= -1e7", ["index_state", "two_sided_state"]),
        ("study/batch_kernel.py", "PULLS = 20.0", "PULLS = 21.0", ["study of"]),
    ],
)
@pytest.mark.slow
def test_rule_edit_changes_only_keys_of_its_users(package, find_changed_keys, file, old, new, substrings):
    package.replace_text(file, old, new)
    expected = select_labels(ALL_KERNELS, *substrings)
    assert find_changed_keys() == (expected, expected & ALL_TRIALS)


@pytest.mark.slow
def test_keys_cover_statements_that_define_no_name(package, find_changed_keys):
    package.replace_text("inference/pooling.py", "\nBAND_WEIGHTS =", "\nPRIORS[0, 0] = 0\nBAND_WEIGHTS =")
    assert find_changed_keys()[0] == select_labels(ALL_KERNELS, "create_pooled_tests")


PRESET_KEYS = """
import json
import goodarms as ga
from goodarms.methods.registry import load_named_algorithms

problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
algorithms = load_named_algorithms().values()
options = [item for algorithm in algorithms for item in algorithm.resolve_options(problem).values()]
print(json.dumps({f"{item.name}+{item.stopping}": (item.kernel_key, item.fingerprint) for item in options}))
"""
FIRST_PULLS = """
import goodarms as ga
from goodarms.engine.trials import trace_trial
from goodarms.methods.registry import resolve_algorithm

problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
algorithm = resolve_algorithm("uniform", problem, "glr")
{}
print(trace_trial(problem, [0.5] * 3, algorithm, 0, seed=0, shuffle=False, max_pulls=3)[0].tolist())
"""
EDIT_RULE = """
from pathlib import Path
path = Path(algorithm.sampling_rule.init.__code__.co_filename)
path.write_bytes(path.read_bytes().replace(b"yield arm", b"yield run.K - 1 - arm"))
"""


@pytest.mark.slow
def test_preset_parameter_changes_only_its_fingerprint(package):
    old = package.run_script(PRESET_KEYS)
    package.replace_text("methods/presets/li2025.py", "first_beta=0.5", "first_beta=1")
    new = package.run_script(PRESET_KEYS)
    assert {label for label in old if old[label] != new[label]} == {"li2025/see+own"}
    assert old["li2025/see+own"][0] == new["li2025/see+own"][0]


@pytest.mark.slow
def test_edited_rule_is_recompiled(package):
    assert package.run_script(FIRST_PULLS.format("")) == [0, 1, 2]
    package.replace_text("methods/sampling/uniform.py", "yield arm", "yield run.K - 1 - arm")
    assert package.run_script(FIRST_PULLS.format("")) == [2, 1, 0]


@pytest.mark.slow
def test_edit_after_import_does_not_cache_old_code_under_new_key(package, tmp_path):
    cache_directory = str(tmp_path / "cache")
    assert package.run_script(FIRST_PULLS.format(EDIT_RULE), GOODARMS_CACHE=cache_directory) == [0, 1, 2]
    assert package.run_script(FIRST_PULLS.format(""), GOODARMS_CACHE=cache_directory) == [2, 1, 0]
