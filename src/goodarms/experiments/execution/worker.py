"""The simulation jobs: `python -m goodarms.experiments.execution.worker RESULTS (simulate | trace) JOB_SPEC OUTPUT`.

A run starts many of them, so this module must not import pandas, scipy or pydantic.
"""

import gc
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from goodarms.engine.trials import load_kernel, run_trials, trace_trial
from goodarms.experiments.execution.orphaned_jobs import register_job
from goodarms.experiments.planning.job_specs import (
    TrialSlice,
    group_by_sample_path,
    parse_job_spec,
    serialize_job_spec,
)
from goodarms.experiments.planning.shards import create_record_dtype, write_shard
from goodarms.experiments.resource_usage import print_usage
from goodarms.utils.files import write_atomically
from goodarms.utils.garbage_collection import pause_garbage_collection


def simulate_group(group: list[TrialSlice]) -> list[NDArray]:
    """Simulate one `group` from `group_by_sample_path`, and return the trial records of each slice."""
    simulation, trials = group[0]
    smaller_deltas = [member.simulation.problem.delta for member in group[1:]]
    arguments = simulation.problem, simulation.arms, simulation.algorithm, trials
    columns = run_trials(*arguments, **simulation.run_options, smaller_deltas=smaller_deltas)
    records = np.empty(len(columns["trial"]), create_record_dtype(simulation))
    for name in records.dtype.names or ():
        records[name] = columns[name]
    return [records[index :: len(group)] for index in range(len(group))]


def simulate_slice(trial_slice: TrialSlice) -> NDArray:
    """Simulate `trial_slice`, and return its trial records."""
    return simulate_group([trial_slice])[0]


def simulate_shard(slices: list[TrialSlice], output_path: Path) -> None:
    """Simulate `slices`, and write them as one shard."""
    groups = group_by_sample_path(slices)
    results = [result for group in groups for result in zip(group, simulate_group(group), strict=True)]
    write_shard(output_path, serialize_job_spec(slices), results)


def record_traces(slices: list[TrialSlice], output_path: Path) -> None:
    """Write the sequences of arms that the trials of one slice pull, concatenated."""
    [(simulation, trials)] = slices
    arguments, means = (simulation.problem, simulation.arms, simulation.algorithm), np.array(simulation.means)
    arm_dtype = np.min_scalar_type(len(means) - 1)
    traces = [
        trace_trial(*arguments, trial, **simulation.run_options)[0].astype(arm_dtype) for trial in trials
    ]
    with write_atomically(output_path) as file:
        np.savez(file, means=means, lengths=[len(trace) for trace in traces], arms=np.concatenate(traces))


def main(command: str, job_spec_path: str, output_path: str) -> None:
    """Compile the kernels of a job spec, and run `command`, which is "simulate" or "trace"."""
    slices = parse_job_spec(Path(job_spec_path).read_text(encoding="utf-8"))
    start_time = time.process_time()
    # The compiler creates many long-lived objects. Not scanning them saves a seventh of its time.
    with pause_garbage_collection():
        for algorithm in dict.fromkeys(simulation.algorithm for simulation, _ in slices):
            gc.freeze()
            load_kernel(algorithm)
            gc.collect()
        gc.freeze()
    compile_end_time = time.process_time()
    {"simulate": simulate_shard, "trace": record_traces}[command](slices, Path(output_path))
    print_usage(compiling=compile_end_time - start_time, simulating=time.process_time() - compile_end_time)


if __name__ == "__main__":
    register_job(Path(sys.argv[1]))
    main(*sys.argv[2:])
