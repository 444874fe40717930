"""Interpreted and compiled kernels agree, and a small study never compiles."""

import itertools
import math
import subprocess
import sys
import warnings

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goodarms as ga
from goodarms.jit.tiered import TieredKernel

pytestmark = pytest.mark.slow

QUESTIONS = [ga.FindOne(), ga.Find(2), ga.Classify(), ga.AtLeast(2)]
MODELS = [ga.Bernoulli(), ga.Bounded(0, 1), ga.Gaussian(), ga.Gaussian(0.5), ga.Gaussian(1e-30)]
ARM_TOTALS = st.tuples(
    st.sampled_from([0, 1, 2, 3, 40, 10**4, 10**15]),
    st.sampled_from([0, 1e-12, 0.1, 0.5, 0.9, 1]),
    st.sampled_from([0, 1e-150, 1e-8, 0.1, 1]),
)


original_call = TieredKernel.__call__


def run_with_estimate(problem, arms, seconds):
    """Run a study with `seconds` as the estimate of each kernel call: 0 interprets it, and infinity compiles it."""

    def call_kernel(kernel, *arguments, **_):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernel, "_interpreted_seconds", 0)
            if not seconds:
                patch.setattr(kernel, "_compiled", None)
            return original_call(kernel, *arguments, estimated_seconds=seconds)

    counts, means, sd_ratios = np.array(arms).T
    sums = np.round(counts * means) if problem.rewards == ga.Bernoulli() else counts * means
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        patch.setattr(TieredKernel, "__call__", call_kernel)
        study = ga.Study(problem, range(len(arms)))
        study.add_totals(counts, sums, sds=sd_ratios * np.sqrt(means * (1 - means)))
        verdict, table = study.verdict, study.table()
        return verdict, table, study.ask(3) if verdict.answer == "undecided" else []


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.sampled_from(QUESTIONS),
    st.sampled_from(MODELS),
    st.sampled_from([1e-9, 0.3, 0.5, 1 - 1e-9]),
    st.sampled_from([0.5, 0.05, 1e-100]),
    st.lists(ARM_TOTALS, min_size=2, max_size=3),
)
def test_interpreted_kernels_match_compiled_on_extreme_data(question, rewards, threshold, delta, arms):
    problem = ga.Problem(question, threshold, delta, rewards=rewards)
    (verdict, table, requested_arms), compiled = (
        run_with_estimate(problem, arms, seconds) for seconds in (0, math.inf)
    )
    assert (verdict, requested_arms) == (compiled[0], compiled[2])
    pd.testing.assert_frame_equal(table, compiled[1], rtol=1e-4)


def test_small_study_does_not_import_numba():
    script = (
        "import sys, goodarms as ga; from goodarms.jit import tiered; tiered.LOAD_SECONDS = 60;"
        "study = ga.Study(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bounded(0, 1)), ['a', 'b']);"
        "study.tell(study.ask(), 0.7); study.table(); study.remaining(); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("question", QUESTIONS, ids=repr)
def test_batch_kernel_gets_same_argument_types_on_every_problem(question, monkeypatch):
    """Its entry point checks no types, so another type would be misread."""
    types_by_kernel = {}

    def record_types(kernel, *arguments, **keywords):
        if kernel._has_fixed_types:
            types_by_kernel.setdefault(kernel, set()).add(numba.typeof(arguments))
        return original_call(kernel, *arguments, **keywords)

    monkeypatch.setattr(TieredKernel, "__call__", record_types)
    for rewards, arm_count, tolerance, algorithm in itertools.product(
        [ga.Bernoulli(), ga.Bounded(0, 2), ga.Gaussian(), ga.Gaussian(1)],
        [2, 5],
        [0, 0.1],
        ["scout", "scout[optimism=9]"],
    ):
        study = ga.Study(
            ga.Problem(question, 0.5, rewards=rewards, tolerance=tolerance),
            range(arm_count),
            algorithm=algorithm,
        )
        study.tell(study.ask(), 1)
        study.ask(2, among=[0])
    assert {len(types) for types in types_by_kernel.values()} == {1}
