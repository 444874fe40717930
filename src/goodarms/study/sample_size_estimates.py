"""Estimate, and bound, the pulls that a study still needs."""

import math

import numpy as np

from goodarms.engine.instance import Instance
from goodarms.inference.confidence_sequences import compute_log_e_values
from goodarms.inference.families import get_family
from goodarms.inference.gap_grid import TYPICAL_GAP
from goodarms.inference.summary import SCATTER, bound_sums
from goodarms.methods.sample_size_bound import most_pulls
from goodarms.questions.allocation import MIXTURE_PENALTY, LabelRates
from goodarms.study.sigma_check import MIN_DEGREES_OF_FREEDOM
from goodarms.study.totals import ArmTotals
from goodarms.theory import compute_label_rates
from goodarms.utils.arrays import Floats

# Bounds the time spent on e-values in one estimate. Further arms keep their asymptotic estimate.
_MAX_EVALUATED_ARMS = 10_000
# In nats, added to log E when its growth per pull is estimated. Fitted to simulated studies.
_LOG_E_VALUE_OFFSET = 1.0


def compute_max_remaining(totals: ArmTotals) -> float:
    """Return the pulls that would bring every arm to Scout's worst-case count. A missing result voids the bound."""
    if totals.missing.any() or not totals.problem.tolerance:
        return math.inf
    max_arm_pulls = most_pulls(totals.problem, len(totals.counts)) / len(totals.counts)
    if totals.is_testable:
        max_arm_pulls = max(max_arm_pulls, MIN_DEGREES_OF_FREEDOM + 1)
    return float(np.maximum(max_arm_pulls - totals.counts, 0).sum())


def estimate_remaining_pulls(totals: ArmTotals) -> Floats:
    """Estimate each arm's further pulls: the cheapest proof at the current means, less the pulls so far."""
    problem, rewards, threshold = totals.problem, totals.problem.rewards, totals.problem.standard_threshold
    counts, min_sums, max_sums = bound_sums(totals.counts, totals.sums, totals.missing, rewards.is_bounded)
    gaps = (np.clip(counts * threshold, min_sums, max_sums) - counts * threshold) / np.maximum(counts, 1)
    # A gap below its standard error is raised to that, which gives an unpulled arm the typical gap.
    prior_pulls = (
        rewards.standard_sigma**2 / get_family(rewards).compute_variance(threshold)[0] / TYPICAL_GAP**2
    )
    standard_errors = estimate_sds(totals) / np.sqrt(counts + prior_pulls)
    # The gap to the null mean includes the tolerance, which therefore replaces up to half of that minimum.
    min_gaps = np.maximum(standard_errors - problem.standard_tolerance, standard_errors / 2)
    means = (threshold + np.copysign(np.maximum(np.abs(gaps), min_gaps), gaps)).clip(*rewards.standard_range)
    instance = Instance(problem.unstandardize(means), sds=estimate_sds(totals, means) * rewards.unit)
    good, bad = compute_label_rates(problem, instance)
    if rewards.has_known_scale:
        return np.maximum(problem.question.estimate_pulls(good, bad, problem.delta) - counts, 0)
    good, bad = _compute_remaining_rates(totals, good, 0), _compute_remaining_rates(totals, bad, 1)
    return problem.question.estimate_unpooled_pulls(good, bad, problem.delta)


def _compute_remaining_rates(totals: ArmTotals, rates: LabelRates, label_index: int) -> LabelRates:
    """Return the rates at which a whole proof costs the pulls that remain. `label_index` is 0 for good, 1 for bad.

    In small samples the t-test's log e-value is far below count × growth rate, above all after the allowance for
    skew. So start from the actual value, and extrapolate at the lower of the asymptotic and the observed rate.
    """
    problem, counts, costs = totals.problem, totals.counts, rates.costs
    rule = problem.create_decision_rule(len(counts))
    log_critical_value = (rule.log_critical_value_good, rule.log_critical_value_bad)[label_index]
    pulls = costs * (log_critical_value + MIXTURE_PENALTY) - counts
    arms = np.flatnonzero(np.isfinite(costs) & (counts > 0))
    if len(arms) > _MAX_EVALUATED_ARMS:  # keep those nearest to their predicted stopping time
        arms = arms[np.argpartition(np.abs(pulls[arms]), _MAX_EVALUATED_ARMS)[:_MAX_EVALUATED_ARMS]]
    rows = np.column_stack([counts[arms], totals.sums[arms], totals.sums[arms]]), totals.update_states()[arms]
    null_mean = problem.standardize(problem.null_means[label_index])
    log_e_values = compute_log_e_values(problem.rewards, *rows, null_mean)[:, label_index]
    observed_costs = (log_e_values > 0) * counts[arms] / (log_e_values.clip(0) + _LOG_E_VALUE_OFFSET)
    extrapolated = (log_critical_value - log_e_values) * np.maximum(costs[arms], observed_costs)
    pulls[arms] = np.where(extrapolated > 0, np.maximum(pulls[arms], extrapolated), 0)
    with np.errstate(divide="ignore"):
        return LabelRates(rates.is_correct, (log_critical_value + MIXTURE_PENALTY) / pulls.clip(0))


def estimate_sds(totals: ArmTotals, means: Floats | None = None) -> Floats:
    """Estimate each arm's sd on the standard scale if it had these `means`, or else the threshold as its mean."""
    problem, counts, states = totals.problem, totals.counts, totals.update_states()
    compute_variance = get_family(problem.rewards).compute_variance
    variances = np.broadcast_to(
        compute_variance(problem.standard_threshold if means is None else means)[0], len(counts)
    )
    if not states.size:
        return np.sqrt(variances)
    scatters, degrees = states[:, SCATTER], np.maximum(counts - 1, 0)
    if not problem.rewards.has_known_scale:
        pooled_variance = scatters.sum() / degrees.sum() if scatters.any() else 1.0
        return np.sqrt((scatters + pooled_variance) / (degrees + 1))
    # A bounded arm is assumed to keep its ratio to the Bernoulli variance, shrunk towards that of all the arms.
    bernoulli_scatters = counts * compute_variance(totals.sums / np.maximum(counts, 1))[0] * (degrees > 0)
    pooled_ratio = scatters.sum() / bernoulli_scatters.sum() if bernoulli_scatters.any() else 1.0
    ratios = (scatters + pooled_ratio * variances) / (bernoulli_scatters + variances).clip(1e-300)
    return np.sqrt(variances * ratios.clip(max=1))
