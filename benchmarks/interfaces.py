"""Measure the time of each interface, at a small and a large input size."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import Timing, measure_wall_time

import goodarms as ga

PROJECT_DIRECTORY = Path(__file__).parents[1]
_EXECUTABLE = Path(sys.executable).with_name("goodarms")
_PROBLEM = ga.Problem(ga.FindOne(), 0, 0.001, rewards=ga.Gaussian(1))
_SIMULATE_SCRIPT = (
    "import goodarms as ga; problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bernoulli());"
    "ga.simulate(problem, [0.3, 0.6], trials=100)"
)


def _time_command(*command: object, **environment: str) -> float:
    arguments = [str(part) for part in command]
    return measure_wall_time(
        lambda: subprocess.run(arguments, check=True, capture_output=True, env=os.environ | environment)
    )


def _measure_startup(directory: Path) -> Iterator[Timing]:
    for cache_state in ("cold", "warm"):
        seconds = _time_command(
            sys.executable, "-c", _SIMULATE_SCRIPT, GOODARMS_CACHE=str(directory / "cache")
        )
        yield "`simulate` in a new process", f"{cache_state} cache", seconds, "s"
    yield "`goodarms --help`", "", _time_command(_EXECUTABLE, "--help"), "s"
    nonterminating_script = (
        _SIMULATE_SCRIPT + "; print(flush=True); ga.simulate(problem, [0.5], max_pulls=10**12)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", nonterminating_script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdout is not None
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        yield "Ctrl-C during `simulate`", "until the process ends", measure_wall_time(child.wait), "s"


def _measure_simulate() -> Iterator[Timing]:
    means = np.linspace(-0.4, 0.2, 50)
    ga.simulate(_PROBLEM, means, trials=1)
    for trial_count, thread_count in ((10, 1), (2_000, 1), (20_000, 1), (20_000, 2)):
        seconds = measure_wall_time(
            partial(ga.simulate, _PROBLEM, means, trials=trial_count, threads=thread_count)
        )
        yield "`simulate`, K = 50", f"{trial_count:,} trials, {thread_count} of the cores", seconds, "s"


def _measure_plugin(u: float) -> Iterator[Timing]:
    plugin_path = PROJECT_DIRECTORY / "config" / "examples" / "top_two.py"
    yield "A plug-in", "compiling", measure_wall_time(lambda: ga.simulate(_PROBLEM, [1], plugin_path, 1)), "s"
    for arm_count, trial_count, is_compiled in ((10, 1000, True), (200, 50, True), (10, 10, False)):
        means = np.linspace(-0.4, 0.2, arm_count)
        start = time.process_time()
        pull_count = ga.simulate(_PROBLEM, means, plugin_path, trial_count, compiled=is_compiled).pulls.sum()
        size = f"K = {arm_count}, {'compiled' if is_compiled else 'interpreted'}"
        yield "A plug-in", size, (time.process_time() - start) / pull_count / u, "u per pull"


def _measure_study() -> Iterator[Timing]:
    step_count = 20_000
    rewards = (np.random.default_rng(0).random(step_count) < 0.5).tolist()
    for arm_count in (10, 1000):
        for question in (ga.FindOne(), ga.AtLeast(arm_count // 3)):
            study = ga.Study(ga.Problem(question, 0.5, 1e-9, rewards=ga.Bernoulli()), range(arm_count))
            study.ask(5000)  # enough requests to trigger compilation
            study = ga.Study(study.problem, range(arm_count))
            start = time.perf_counter()
            for reward in rewards:
                study.tell(study.ask(), reward)
            microseconds = (time.perf_counter() - start) / step_count * 1e6
            yield "`Study`, an ask and a tell", f"{question}, K = {arm_count:,}", microseconds, "µs"


def _measure_decide(directory: Path) -> Iterator[Timing]:
    rng, path = np.random.default_rng(0), directory / "rows.csv"
    options = ["--find-one", "--threshold", "0.5", "--arm", "arm", "--value", "passed"]
    for row_count, arm_count in ((100, 10), (1_000_000, 100), (10_000_000, 100), (1_000_000, 1_000_000)):
        frame = pd.DataFrame(
            {"arm": np.arange(row_count) % arm_count, "passed": rng.integers(0, 2, row_count)}
        )
        frame.to_csv(path, index=False)
        seconds = _time_command(_EXECUTABLE, "decide", path, *options)
        yield "`goodarms decide`", f"{row_count:,} rows of {arm_count:,} arms", seconds, "s"
    path = PROJECT_DIRECTORY / "docs/examples/glue_later.csv"
    options = ["--arm", "glue", "--value", "strength", "--threshold", "70", "--classify"]
    for model_options in (["--normal"], ["--bounds", "0", "100"]):
        seconds = _time_command(
            _EXECUTABLE, "decide", path, *options, *model_options, GOODARMS_CACHE=str(directory / "empty")
        )
        yield "`goodarms decide`", f"40 rows, {model_options[0]}, empty cache", seconds, "s"


def _measure_compare() -> Iterator[Timing]:
    for trial_count in (200, 100_000):
        trials = ga.simulate(_PROBLEM, [-1, 1], ["scout", "hdoc", "apgai"], trials=trial_count)
        seconds = measure_wall_time(partial(ga.compare, trials))
        yield "`compare`, 3 algorithms", f"{trial_count:,} trials", seconds, "s"


def measure_interfaces(u: float) -> pd.DataFrame:
    """Return one row per interface and input size."""
    with TemporaryDirectory() as directory:
        rows = [
            *_measure_startup(Path(directory)),
            *_measure_simulate(),
            *_measure_plugin(u),
            *_measure_study(),
            *_measure_decide(Path(directory)),
            *_measure_compare(),
        ]
    return pd.DataFrame(rows, columns=["interface", "size", "time", "unit"])
