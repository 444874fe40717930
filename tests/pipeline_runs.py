"""Real runs of the pipeline on a tiny experiment, which a test can block at a known point."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).parents[1]
TIMEOUT_SECONDS = 600  # only a hung run takes this long

# Python runs this at startup. A job that simulates `uniform` then blocks, when it opens its job spec, while the
# file `barrier` exists. A plug-in could block too, but would be compiled in every job.
BARRIER_SCRIPT = """
import sys
import time
from pathlib import Path


def wait_at_barrier(event, arguments):
    if event == "open" and "instances/shards/uniform/" in str(arguments[0]):
        with Path(__file__).with_name("arrivals").open("a") as file:
            file.write("x")
        while Path(__file__).with_name("barrier").exists():
            time.sleep(0.05)


if "goodarms.experiments.execution.worker" in sys.orig_argv:
    sys.addaudithook(wait_at_barrier)
"""


def wait_until(condition, process=None):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert process is None or process.poll() is None, "the run ended early"
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.05)


class Workspace:
    """A user's working directory, and the Snakemake processes started in it."""

    def __init__(self, path, environment=os.environ):
        self.path, self.results_directory = path, path / "results"
        self.environment = {**environment, "PYTHONPATH": str(path)}
        self.barrier_path = path / "barrier"
        self._processes = []
        (path / "sitecustomize.py").write_text(BARRIER_SCRIPT)
        self.write_config()

    def write_config(self, algorithms=("uniform", "apgai"), trials=20):
        experiment = {"question": "find_one", "threshold": 0.5, "rewards": "gaussian", "sigma": 1}
        experiment |= {"means": [0, 0.2, 1.5], "algorithms": algorithms, "trials": trials, "max_pulls": 1000}
        (self.path / "mine.yaml").write_text(json.dumps({"experiments": {"mine": experiment}}))

    def start_run(self, *options, **popen_options):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "tables",
            "--snakefile",
            PROJECT_DIRECTORY / "Snakefile",
        ]
        log_path = self.path / f"output_{len(self._processes)}.txt"
        with log_path.open("w") as output:
            process = subprocess.Popen(
                [*command, "--configfile", "mine.yaml", *(options or ("--cores", "2"))],
                cwd=self.path,
                env=self.environment,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **popen_options,
            )
        process.log_path = log_path
        self._processes.append(process)
        return process

    def start_until_blocked(self, *options):
        """Start a run, and return once one shard is finished and the job of the other is blocked."""
        self.barrier_path.touch()
        process = self.start_run(*options)
        wait_until((self.path / "arrivals").exists, process)
        wait_until(lambda: "Simulated" in process.log_path.read_text(), process)
        return process

    def run_to_completion(self, *options):
        return self.wait_for_success(self.start_run(*options))

    def wait_for_success(self, process):
        assert process.wait(TIMEOUT_SECONDS) == 0, process.log_path.read_text()
        return process.log_path.read_text()

    def count_barrier_arrivals(self):
        """Return the number of jobs that have started to simulate `uniform`."""
        return len((self.path / "arrivals").read_text())

    def get_shard_mtimes(self):
        return {path: path.stat().st_mtime_ns for path in self.results_directory.glob("shards/*/*/*.arrow")}

    def read_tables(self):
        return [
            (self.results_directory / "tables" / name).read_bytes()
            for name in ("trials.parquet", "summary.csv")
        ]

    def close(self):
        self.barrier_path.unlink(missing_ok=True)
        for process in self._processes:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
