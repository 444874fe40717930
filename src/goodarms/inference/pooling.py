"""The pooled e-value that enough arms lie on one side of ξ. docs/scout-at-least.md defines it.

It is a weighted sum, over bands of gaps and shares ε, of Π(1 − ε + ε·E_i) over the R arms with the smallest E_i. The
product over any R arms is an upper bound. So each band tracks the product over the arms that were smallest at its
last selection, and selects again only when the bounds sum to 1/δ.
"""

import math
from typing import NamedTuple

import numpy as np

from goodarms.inference.gap_grid import GAPS, LOG_WEIGHTS, compute_weights
from goodarms.inference.mixture import Hypothesis, Mixture, compute_centered_sum, create_mixture, fill_terms
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup, jit_simd
from goodarms.jit.selection import select_smallest, sum_prefix
from goodarms.jit.vector_math import compute_exp
from goodarms.jit.workspace import Workspace, allocate_floats, allocate_integers
from goodarms.utils.arrays import Floats, Integers

BAND_CENTERS = 2.0 ** np.arange(1, -7, -1.0)
BAND_WIDTHS = 0.3, 0.45  # the sds of a band's density over log(gap), below and above its center
BROAD_SHARE = 0.05  # of the broad prior in every band, so that one outlying arm cannot zero its product
BROAD_WEIGHT = 0.2  # of the band that is the broad prior itself
SHARE_POWERS = np.array([1, 0.75, 0.55, 0.38, 0.24, 0.13, 0.05, 0])  # ε ≈ R^−power
MAX_SHARE = 0.999  # keeps every factor positive
MAX_EXPONENT = 300.0  # above log(1/δ) for any δ, and far from overflow. Clipping only lowers the e-value


def _compute_priors() -> Floats:
    """Return a row of weights over GAPS for each band, the broad prior first."""
    broad, distances = np.exp(LOG_WEIGHTS), np.log(GAPS / BAND_CENTERS[:, None])
    bands = compute_weights(np.exp(-((distances / np.where(distances < 0, *BAND_WIDTHS)) ** 2) / 2))
    return np.vstack([broad, BROAD_SHARE * broad + (1 - BROAD_SHARE) * bands])


PRIORS = _compute_priors()
BAND_WEIGHTS = np.array([BROAD_WEIGHT] + [(1 - BROAD_WEIGHT) / len(BAND_CENTERS)] * len(BAND_CENTERS))
_BAND_COUNT, _GAP_COUNT, _SHARE_COUNT = len(PRIORS), len(GAPS), len(SHARE_POWERS)
_MIN_BOUND, _MAX_BOUND = 1e-150, 1e150
_ROUNDING_MARGIN = 1e-6  # far more than the running bounds drift
_STALE, _FAVORABLE = 0, 1  # indices into `PooledTest.arm_counts`


class PooledTest(NamedTuple):
    """The pooled e-value of one side, with the upper bounds that avoid most of its evaluations."""

    hypothesis: Hypothesis
    size: int  # R
    delta: float
    mixture: Mixture
    shares: Floats
    counts: Floats
    centered_sums: Floats
    states: Floats  # the e-process's, a row per arm
    stale_arms: Integers  # the arms whose e-values are out of date
    is_stale: Integers
    arm_counts: Integers  # the stale arms, and those whose centered sums favor the alternative
    e_values: Floats  # by band, then arm
    is_selected: Integers  # by band, then arm: 1 for the R arms in the band's products
    bounds: Floats  # by band, then share: an upper bound on δ times that term of the sum
    order: Integers  # a buffer


@jit_setup
def create_pooled_test(
    workspace: Workspace, hypothesis: Hypothesis, size: int, delta: float, states: Floats
) -> PooledTest:
    """Allocate the level-`delta` test against every set of `size` arms that all satisfy the null hypothesis."""
    arm_count = len(states)
    test = PooledTest(
        hypothesis,
        size,
        delta,
        create_mixture(workspace, hypothesis),
        allocate_floats(workspace, _SHARE_COUNT),
        allocate_floats(workspace, arm_count),
        allocate_floats(workspace, arm_count),
        states,
        allocate_integers(workspace, arm_count),
        allocate_integers(workspace, arm_count),
        allocate_integers(workspace, 2),
        allocate_floats(workspace, _BAND_COUNT * arm_count),
        allocate_integers(workspace, _BAND_COUNT * arm_count),
        allocate_floats(workspace, _BAND_COUNT * _SHARE_COUNT),
        allocate_integers(workspace, arm_count),
    )
    for share in range(_SHARE_COUNT):
        test.shares[share] = MAX_SHARE * float(size) ** -SHARE_POWERS[share]
    for band in range(_BAND_COUNT):
        for share in range(_SHARE_COUNT):
            test.bounds[band * _SHARE_COUNT + share] = delta * BAND_WEIGHTS[band] / _SHARE_COUNT
        test.is_selected[band * arm_count : band * arm_count + size] = 1
    test.e_values[:] = 1.0
    return test


@jit_inline
def update_pooled_test(test: PooledTest, summary: ArmSummary) -> None:
    """Store an arm's summary, in O(1). Its e-values are computed when they are needed."""
    arm, side, centered_sum = (
        summary.arm,
        test.hypothesis.side,
        compute_centered_sum(test.hypothesis, summary),
    )
    test.arm_counts[_FAVORABLE] += int(side * centered_sum > 0) - int(side * test.centered_sums[arm] > 0)
    test.counts[arm], test.centered_sums[arm] = summary.pull_count, centered_sum
    if not test.is_stale[arm]:
        test.is_stale[arm], test.stale_arms[test.arm_counts[_STALE]] = 1, arm
        test.arm_counts[_STALE] += 1


@jit_inline
def is_null_rejected(test: PooledTest) -> bool:
    """Return whether the pooled e-value is at least 1/δ."""
    # An arm that does not favor the alternative has E ≤ 1, and R such arms bound the pooled e-value by 1.
    return len(test.counts) - test.arm_counts[_FAVORABLE] < test.size and _reaches_critical_value(test)


@jit_callable
def compute_log_pooled_e_value(test: PooledTest) -> float:
    """Return the log of the pooled e-value exactly, in O(K)."""
    _refresh_stale_arms(test)
    total = -math.inf
    for band in range(_BAND_COUNT):
        total = np.logaddexp(total, _reselect_arms(test, band))
    return total


@jit_inline
def _reaches_critical_value(test: PooledTest) -> bool:
    _refresh_stale_arms(test)
    exact_bands = 0  # a bit per band
    while sum_prefix(test.bounds, _BAND_COUNT * _SHARE_COUNT) >= 1 - _ROUNDING_MARGIN:
        band, max_bound = -1, 0.0
        for term in range(_BAND_COUNT * _SHARE_COUNT):
            if test.bounds[term] > max_bound and not (exact_bands >> (term // _SHARE_COUNT)) & 1:
                band, max_bound = term // _SHARE_COUNT, test.bounds[term]
        if band < 0:
            return compute_log_pooled_e_value(test) >= -math.log(test.delta)
        _reselect_arms(test, band)
        exact_bands |= 1 << band
    return False


@jit_inline
def _refresh_stale_arms(test: PooledTest) -> None:
    for index in range(test.arm_counts[_STALE]):
        arm = test.stale_arms[index]
        test.is_stale[arm] = 0
        summary = ArmSummary(arm, test.counts[arm], math.nan, math.nan, test.states[arm])
        fill_terms(test.mixture, summary, test.centered_sums[arm])
        _exponentiate_terms(test.mixture.terms)
        for band in range(_BAND_COUNT):
            cell = np.uint64(band * len(test.counts) + arm)
            old, new = test.e_values[cell], _average_ratios(test.mixture.terms, band)
            test.e_values[cell] = new
            if test.is_selected[cell]:
                _replace_factor(test.bounds, test.shares, band, old, new)
    test.arm_counts[_STALE] = 0


@jit_callable
def _exponentiate_terms(terms: Floats) -> None:
    for j in range(len(terms)):
        exponent = terms[j]
        ratio = compute_exp(max(min(exponent, MAX_EXPONENT), -MAX_EXPONENT))
        terms[j] = ratio if exponent > -MAX_EXPONENT else 0.0


@jit_callable
def _replace_factor(bounds: Floats, shares: Floats, band: int, old: float, new: float) -> None:
    for share in range(len(shares)):
        term, epsilon = np.uint64(band * _SHARE_COUNT + share), shares[share]
        change = (1 - epsilon + epsilon * new) / (1 - epsilon + epsilon * old)
        bounds[term] = _clip_bound(bounds[term] * change)


@jit_inline
def _clip_bound(bound: float) -> float:
    """Raise a bound that is near underflow or overflow. That is safe, and a bound of 0 could never grow again."""
    return max(bound, _MIN_BOUND) if bound < _MAX_BOUND else math.inf


@jit_callable
def _reselect_arms(test: PooledTest, band: int) -> float:
    """Select the band's R smallest arms, which makes its bounds exact. Return the log of its part of the e-value."""
    arm_count = len(test.counts)
    e_values = test.e_values[band * arm_count : (band + 1) * arm_count]
    is_selected = test.is_selected[band * arm_count : (band + 1) * arm_count]
    for arm in range(arm_count):
        test.order[arm], is_selected[arm] = arm, 0
    select_smallest(e_values, test.order, test.size)
    for index in range(test.size):
        is_selected[test.order[index]] = 1
    total = -math.inf
    for share in range(_SHARE_COUNT):
        epsilon, product, log_product = test.shares[share], BAND_WEIGHTS[band] / _SHARE_COUNT, 0.0
        for index in range(test.size):
            product *= 1 - epsilon + epsilon * e_values[test.order[index]]
            if not _MIN_BOUND < product < _MAX_BOUND:
                product, log_product = 1.0, log_product + math.log(product)
        log_product += math.log(product)
        bound = math.exp(min(log_product + math.log(test.delta), 700.0))
        test.bounds[band * _SHARE_COUNT + share] = _clip_bound(bound)
        total = np.logaddexp(total, log_product)
    return total


@jit_simd
def _average_ratios(ratios: Floats, band: int) -> float:
    total = 0.0
    for j in range(_GAP_COUNT):
        total += PRIORS[band, j] * ratios[j]
    return total
