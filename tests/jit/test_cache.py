"""The disk cache of kernels, under concurrency, corruption and failure."""

import os
import subprocess
import sys
import time

import pytest
from filelock import FileLock
from numba import types
from numba.core.errors import TypingError

from goodarms.jit import cache, fingerprints
from goodarms.jit.compiler import compile_kernel

pytestmark = pytest.mark.slow

SIGNATURE = (types.int64,)
LOAD_KERNEL = """
from goodarms import FindOne, Gaussian, Problem
from goodarms.engine.trials import load_kernel
from goodarms.methods.registry import resolve_algorithm

kernel = load_kernel(resolve_algorithm("apgai", Problem(FindOne(), 0.5, rewards=Gaussian(1))))
print(sum(kernel.stats.cache_hits.values()))
"""
# Each process numbers its functions from the same start, so only the cache key can tell their symbols apart.
CALL_MULTIPLIERS = """
import sys
from goodarms.jit.compiler import compile_kernel

def create_multiplier(factor):
    def multiply(x):
        return factor * x
    return multiply

kernels = [compile_kernel(create_multiplier(int(factor)), f"key{factor}") for factor in sys.argv[1:]]
results = [kernel(10) for kernel in kernels * 2]
symbols = {result.fndesc.mangled_name for kernel in kernels for result in kernel.overloads.values()}
assert len(symbols) == len(kernels), symbols
print(*results, sum(sum(kernel.stats.cache_hits.values()) for kernel in kernels))
"""
TRACE_ALGORITHMS = """
import sys
from goodarms import FindOne, Gaussian, Problem
from goodarms.engine.trials import load_kernel, trace_trial
from goodarms.methods.registry import resolve_algorithm

problem = Problem(FindOne(), 0.5, rewards=Gaussian(1))
algorithms = [resolve_algorithm(name, problem, "glr") for name in sys.argv[1:]]
print(sum(sum(load_kernel(algorithm).stats.cache_hits.values()) for algorithm in algorithms))
for algorithm in algorithms:
    print(trace_trial(problem, [0, 0.9, 0.2], algorithm, 0, seed=0, shuffle=False, max_pulls=30)[0].tolist())
"""


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("GOODARMS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(fingerprints, "_edited_modules", set())
    return tmp_path / "cache"


def create_doubling_kernel():
    def double_value(x):
        return 2 * x

    return compile_kernel(double_value, "key")


def is_loaded_from_cache():
    """Call a new dispatcher, and return whether its machine code came from the cache."""
    kernel = create_doubling_kernel()
    assert kernel(4) == 8
    return bool(kernel.stats.cache_hits)


def create_lock(kernel):
    return FileLock(kernel._cache.get_path(SIGNATURE).with_suffix(".lock"), timeout=0)


def run_script(script, *arguments):
    return subprocess.check_output([sys.executable, "-c", script, *arguments], text=True, timeout=300)


def test_compile_continues_after_lock_timeout(cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "LOCK_TIMEOUT", 0.5)
    assert create_doubling_kernel()(4.0) == 8  # initializes numba, so that only the wait is slow below
    with create_lock(create_doubling_kernel()):
        start_time = time.monotonic()
        assert not is_loaded_from_cache()
        assert 0.5 <= time.monotonic() - start_time < 60
        assert is_loaded_from_cache()
    assert len(list(cache_directory.glob("key/*.kernel"))) == 2


def test_failed_compile_stores_nothing_and_releases_lock(cache_directory):
    kernel = compile_kernel(lambda x: x.missing_attribute, "key")
    with pytest.raises(TypingError) as error:  # its traceback keeps an unreleased lock alive
        kernel(4)
    with create_lock(kernel):
        assert "missing_attribute" in str(error.value)
    assert {path.suffix for path in cache_directory.glob("key/*")} <= {".lock"}


def test_failed_write_stores_nothing(cache_directory, monkeypatch):
    def fail_to_sync(descriptor):
        raise OSError("disk full")

    monkeypatch.setattr(os, "fsync", fail_to_sync)
    assert not is_loaded_from_cache()
    assert {path.suffix for path in cache_directory.glob("key/*")} <= {".lock"}


def test_concurrent_processes_compile_once(tmp_path):
    command, environment = (
        [sys.executable, "-c", LOAD_KERNEL],
        os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
    )
    jobs = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert sorted(job.communicate()[0] for job in jobs) == ["0\n", "1\n", "1\n"]


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + b"bad" + data[len(data) // 2 + 3 :],
    ],
)
def test_corrupt_kernel_is_recompiled_and_replaced(cache_directory, corrupt):
    assert not is_loaded_from_cache()
    [path] = cache_directory.glob("key/*.kernel")
    path.write_bytes(corrupt(path.read_bytes()))
    assert [is_loaded_from_cache(), is_loaded_from_cache()] == [False, True]


def test_compile_succeeds_with_unwritable_cache(cache_directory):
    cache_directory.touch()  # not even root can create a directory under a file
    assert [is_loaded_from_cache(), is_loaded_from_cache()] == [False, False]


def test_closures_of_one_factory_load_their_own_code():
    assert [run_script(CALL_MULTIPLIERS, factor) for factor in "23"] == ["20 20 0\n", "30 30 0\n"]
    assert run_script(CALL_MULTIPLIERS, "2", "3") == "20 30 20 30 2\n"


def test_trial_kernels_from_separate_processes_load_their_own_code():
    (first_hits, first), (second_hits, second) = (
        run_script(TRACE_ALGORITHMS, name).splitlines() for name in ("uniform", "apgai")
    )
    assert (first_hits, second_hits) == ("0", "0") and first != second
    assert run_script(TRACE_ALGORITHMS, "uniform", "apgai").splitlines() == ["2", first, second]
