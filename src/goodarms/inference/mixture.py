"""Evaluate the e-values E⁺ and E⁻ of one arm. docs/evidence.md has the proofs.

E = Σ_j w_j · M(λ_j), where the e-process supplies the ratios M. Positive tilts λ give E⁺, a supermartingale if the
mean is at most the null mean, and negative tilts give E⁻. A tilt is a gap in units of σ, divided by σ. For rewards
in [0, 1] that makes it a log odds ratio, so one grid serves every threshold.
"""

import math
from typing import NamedTuple

from goodarms.inference.e_processes import (
    compute_cumulant,
    compute_statistic,
    fill_log_ratios,
    get_log_weight,
    normalize_sum,
)
from goodarms.inference.gap_grid import GAPS
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup, jit_simd
from goodarms.jit.selection import sum_prefix
from goodarms.jit.vector_math import bound_exp, compute_exp
from goodarms.jit.workspace import Workspace, allocate_floats
from goodarms.utils.arrays import Floats

ABOVE, BELOW = 1.0, -1.0
_NEGLIGIBLE_NATS = 37.0  # a term this far below the largest is lost in rounding


class Hypothesis(NamedTuple):
    """A one-sided test: the alternative is that an arm's mean lies on `side` of `null_mean`."""

    e_process: int  # an index into E_PROCESSES
    sigma: float
    null_mean: float
    side: float  # ABOVE or BELOW


class Mixture(NamedTuple):
    """The tilts of one hypothesis, with ψ and the log weight at each."""

    e_process: int
    tilts: Floats
    cumulants: Floats
    log_weights: Floats
    terms: Floats  # a buffer


@jit_setup
def create_mixture(workspace: Workspace, hypothesis: Hypothesis) -> Mixture:
    """Allocate the mixture that tests `hypothesis`."""
    size = len(GAPS)
    buffer = allocate_floats(workspace, 4 * size)
    mixture = Mixture(
        hypothesis.e_process,
        buffer[:size],
        buffer[size : 2 * size],
        buffer[2 * size : 3 * size],
        buffer[3 * size :],
    )
    configure_mixture(mixture, hypothesis)
    return mixture


@jit_callable
def configure_mixture(mixture: Mixture, hypothesis: Hypothesis) -> None:
    """Overwrite `mixture` so that it tests `hypothesis`, which must have the same e-process."""
    for j in range(len(GAPS)):
        mixture.tilts[j] = hypothesis.side * GAPS[j] / hypothesis.sigma
        mixture.cumulants[j] = compute_cumulant(mixture.e_process, hypothesis.null_mean, mixture.tilts[j])
        mixture.log_weights[j] = get_log_weight(mixture.e_process, j)


@jit_inline
def compute_centered_sum(hypothesis: Hypothesis, summary: ArmSummary) -> float:
    """Return S, the sum of an arm's rewards less the null mean each, in the worst case for `hypothesis`."""
    return (
        summary.min_sum if hypothesis.side > 0 else summary.max_sum
    ) - summary.pull_count * hypothesis.null_mean


@jit_inline
def compute_test_statistic(hypothesis: Hypothesis, summary: ArmSummary) -> float:
    """Return the e-process's statistic for an arm."""
    return compute_statistic(hypothesis.e_process, summary, compute_centered_sum(hypothesis, summary))


@jit_inline
def compute_margin(hypothesis: Hypothesis, summary: ArmSummary) -> float:
    """Return the centered sum in the direction of the alternative, normalized so that arms can be compared."""
    centered_sum = compute_centered_sum(hypothesis, summary)
    return hypothesis.side * normalize_sum(hypothesis.e_process, summary, centered_sum, hypothesis.null_mean)


@jit_callable
def fill_terms(mixture: Mixture, summary: ArmSummary, statistic: float) -> None:
    """Fill `mixture.terms` with log M at each tilt."""
    fill_log_ratios(mixture.e_process, mixture.terms, mixture.tilts, mixture.cumulants, summary, statistic)


@jit_callable
def compute_log_e_value(mixture: Mixture, summary: ArmSummary, statistic: float) -> float:
    """Return log E for an arm with this test statistic."""
    fill_terms(mixture, summary, statistic)
    log_max = -math.inf
    for j in range(len(GAPS)):
        log_max = max(log_max, mixture.log_weights[j] + mixture.terms[j])
    return log_max + math.log(_sum_terms(mixture.terms, mixture.log_weights, log_max))


@jit_callable
def is_significant(
    mixture: Mixture, summary: ArmSummary, statistic: float, log_critical_value: float
) -> bool:
    """Return whether log E ≥ `log_critical_value`. This is faster than computing log E."""
    fill_terms(mixture, summary, statistic)
    terms, log_weights = mixture.terms, mixture.log_weights
    return (
        _bound_term_sum(terms, log_weights, log_critical_value) >= 1
        and _sum_terms(terms, log_weights, log_critical_value) >= 1
    )


@jit_simd
def _bound_term_sum(terms: Floats, log_weights: Floats, log_scale: float) -> float:
    """Return an upper bound on `_sum_terms`."""
    total = 0.0
    for j in range(len(terms)):
        total += bound_exp(max(min(log_weights[j] + terms[j] - log_scale, 1.0), -_NEGLIGIBLE_NATS))
    return total


@jit_callable
def _sum_terms(terms: Floats, log_weights: Floats, log_scale: float) -> float:
    """Return Σ min(w·M / exp(log_scale), e), and overwrite `terms`."""
    for j in range(len(terms)):
        exponent = log_weights[j] + terms[j] - log_scale
        term = compute_exp(max(min(exponent, 1.0), -_NEGLIGIBLE_NATS))
        terms[j] = term if exponent > -_NEGLIGIBLE_NATS else 0.0
    return sum_prefix(terms, len(terms))
