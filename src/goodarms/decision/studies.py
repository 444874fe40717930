"""Enter a table into studies, and combine their verdicts if its means or rates are rounded.

docs/table-proofs.md has the proof. An arm's e-value for being good comes from a pessimistic study, in which every
rounded number is moved to its least favorable bound. Its e-value for being bad comes from the optimistic study.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from goodarms.data.entries import RaggedArray
from goodarms.data.table import Table
from goodarms.inference.e_processes import get_e_process
from goodarms.problem import Problem
from goodarms.questions import Classify
from goodarms.rewards import Bounded, RewardModel
from goodarms.study.study import Study
from goodarms.study.verdict import Verdict
from goodarms.utils.arrays import Floats

type ArmNames = tuple[Hashable, ...]


def create_study(problem: Problem, table: Table, missing_at_random: bool) -> Study:
    """Return a study that holds the results of `table`, and its missing ones unless `missing_at_random`."""
    study, missing = Study(problem, table.arms), None if missing_at_random else table.missing
    if get_e_process(problem.rewards).state_size and table.observations is not None:
        study.add_results(dict(zip(table.arms, table.observations, strict=True)))
        if missing is not None and missing.any():
            study.add_totals(None, None, missing)
    else:
        study.add_totals(table.counts, table.sums, missing, sds=table.sds)
    return study


def create_bound_studies(
    problem: Problem, table: Table, missing_at_random: bool, thresholds: tuple[float, float]
) -> tuple[Study, Study]:
    """Return the pessimistic and the optimistic study of a rounded table, each against one of `thresholds`."""
    bounds, rewards = table.rounding, problem.rewards
    assert bounds is not None
    lower = _move_to_bound(table, rewards, bounds.min_sums, bounds.max_sds, bounds.min_observations)
    upper = _move_to_bound(table, rewards, bounds.max_sums, bounds.max_sds, bounds.max_observations)
    tables = (lower, upper) if problem.good == "above" else (upper, lower)
    pessimistic, optimistic = (
        create_study(replace(problem, threshold=threshold, tolerance=0.0), moved, missing_at_random)
        for moved, threshold in zip(tables, thresholds, strict=True)
    )
    return pessimistic, optimistic


def combine_verdicts(as_written: Verdict, pessimistic: Study, optimistic: Study) -> Verdict:
    """Return the verdict that holds for all the numbers that round to the written ones.

    The studies are against the problem's two `null_means`. Within a tolerance both sides may be proved, and then
    `as_written` chooses.
    """
    pessimistic_verdict, optimistic_verdict = pessimistic.verdict, optimistic.verdict
    if isinstance(as_written.problem.question, Classify):
        good, bad = _resolve_labels(pessimistic_verdict.good, optimistic_verdict.bad, as_written.bad)
        if len(good) + len(bad) < as_written.arm_count:
            return replace(as_written, answer="undecided", arm=None, good=good, bad=bad)
        log_e_values = pessimistic.table().set_index("arm")["evidence_good"]
        arm = log_e_values.reindex(list(good)).idxmax() if good else None
        return replace(as_written, answer="positive" if good else "negative", arm=arm, good=good, bad=bad)
    preferred_bad: ArmNames
    is_negative = optimistic_verdict.answer == "negative"
    if pessimistic_verdict.answer == "positive" and not (is_negative and as_written.answer == "negative"):
        answer, arm, preferred_bad = "positive", pessimistic_verdict.arm, ()
    elif is_negative:
        answer, arm, preferred_bad = "negative", None, optimistic_verdict.bad
    else:
        answer, arm, preferred_bad = "undecided", None, as_written.bad
    good, bad = _resolve_labels(pessimistic_verdict.good, optimistic_verdict.bad, preferred_bad)
    return replace(as_written, answer=answer, arm=arm, good=good, bad=bad)


def _resolve_labels(
    proved_good: ArmNames, proved_bad: ArmNames, preferred_bad: ArmNames
) -> tuple[ArmNames, ArmNames]:
    """Return the good and the bad arms. An arm that is proved to be both is good, unless in `preferred_bad`."""
    good = set(proved_good) - (set(proved_bad) & set(preferred_bad))
    return tuple(arm for arm in proved_good if arm in good), tuple(
        arm for arm in proved_bad if arm not in good
    )


def combine_arm_tables(
    as_written: pd.DataFrame, pessimistic: pd.DataFrame, optimistic: pd.DataFrame
) -> pd.DataFrame:
    """Return the written means, with intervals and e-values that allow for rounding."""
    return as_written.assign(
        low=np.minimum(pessimistic["low"], optimistic["low"]),
        high=np.maximum(pessimistic["high"], optimistic["high"]),
        evidence_good=pessimistic["evidence_good"],
        evidence_bad=optimistic["evidence_bad"],
    )


def _move_to_bound(
    table: Table, rewards: RewardModel, sums: Floats, sds: Floats | None, observations: RaggedArray | None
) -> Table:
    """Return the table with these sums, sds and observations, in the form in which `rewards` is monotone."""
    counts = table.counts.clip(1)
    if isinstance(rewards, Bounded):
        means = (sums / counts).clip(rewards.low, rewards.high)
        if observations is not None:
            observations = replace(observations, values=observations.values.clip(rewards.low, rewards.high))
        elif sds is not None:
            max_variances = (means - rewards.low) * (rewards.high - means) * counts / (counts - 1).clip(1)
            sds = np.minimum(sds, np.sqrt(max_variances))
        return replace(table, sums=means * table.counts, sds=sds, observations=observations)
    if table.observations is not None and sds is not None:
        # The t statistic is monotone in the mean and the sd, but not in each value.
        rescaled = tuple(map(_rescale_values, table.observations, sums / counts, sds, strict=True))
        return replace(table, sums=sums, observations=rescaled)
    # An sd of 0 stays 0, which classifies no arm.
    return replace(table, sums=sums, sds=None if sds is None or table.sds is None else sds * (table.sds > 0))


def _rescale_values(values: Floats, mean: float, sd: float) -> Floats:
    """Return `values` with this mean and sample sd, and their own skewness. Equal values stay equal."""
    if len(values) < 2 or values[0] == values[-1]:
        return np.full(len(values), mean)
    return mean + (values - values.mean()) * (sd / values.std(ddof=1))
