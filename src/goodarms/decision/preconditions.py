"""Reject a table on which a verdict would have no guarantee, or would mislead."""

import re

import numpy as np
import pandas as pd

from goodarms.data.table import Table
from goodarms.data.text import format_count
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.problem import Problem
from goodarms.rewards.messages import format_model_option
from goodarms.study.verdict import Verdict
from goodarms.utils.option_syntax import Placeholder, format_option

_MAX_DELTA = 0.5
_NO_RESULT_WORD = re.compile(
    r"(not?|un)[\W_]*(yet|test|run|known|measur|inspect|check|avail|applic|done|data|result|answer)|skip|cancel|abort"
    r"|ignor|void|invalid|inconclusive|wait|queued|running|in progress|tbd$|n\.?[adt]\.?$|[-–—?.]+$",
    re.IGNORECASE,
)


def format_unpooled_remedy() -> str:
    """Return the remedy for a table on which the pooled test of `AtLeast` is invalid."""
    unpooled, pooled = (format_option("question", Placeholder(name)) for name in ("Find(L)", "AtLeast(L)"))
    return f"use {unpooled}, and not {pooled}"


def check_delta(delta: float) -> None:
    """Raise InvalidArgumentError if `delta` is so large that it must be the confidence level."""
    if delta > _MAX_DELTA:
        raise InvalidArgumentError(
            f"{format_option('delta')} is the probability of a wrong answer, and must be at most {_MAX_DELTA}, got "
            f"{delta:g}. For 95% confidence, give {format_option('delta', 0.05)}"
        )


def check_batches(table: Table) -> None:
    """Raise DataError if the rows of one arm evidently have different means."""
    if table.uneven_batches:
        raise DataError(
            f"no verdict, since {table.uneven_batches}. Results that share a batch are then not independent. "
            f"Name the column of batches with {format_option('block')}, and each counts as one result. Or, if "
            f"another column explains the difference, add it as a second {format_option('arm')} column"
        )


def check_preconditions(table: Table, problem: Problem, missing_at_random: bool) -> None:
    """Raise DataError if `table` violates an assumption of `problem`."""
    if problem.question.pools_arms and (table.has_shared_items or (table.blocks and table.blocks.are_shared)):
        shared = "an item" if table.has_shared_items else "a block"
        raise DataError(f"arms that share {shared} are not independent; {format_unpooled_remedy()}")
    if not problem.rewards.is_bounded and table.missing.any() and not missing_at_random:
        raise DataError(
            f"no verdict with {format_count(int(table.missing.sum()), 'missing result')} (first for arm "
            f"{table.arms[(table.missing > 0).argmax()]!r}): they may be the bad ones, and without bounds they have "
            f"no worst case. Fill them in, use {format_model_option('Bounded(low, high)')}, or add "
            f"{format_option('missing_at_random', True)} if their loss is unrelated to their value"
        )
    # Where lower is better, a result that counts as 0 favors its arm.
    for word in filter(_NO_RESULT_WORD.match, table.implicit_failures if problem.good == "below" else ()):
        raise DataError(
            f"{word!r} would count as 0, in its arm's favour. Name it with {format_option('missing')} or, if it is "
            f"such a result, name all those with {format_option('failure')}"
        )


def check_pooled_means(table: Table, verdict: Verdict) -> None:
    """Raise DataError if `verdict`, which is about the means per block, is false of the pooled means.

    That happens when large blocks differ from small ones.
    """
    if table.blocks is None:
        return
    problem, pooled_means = verdict.problem, table.blocks.pooled_means
    # An arm without results, whose mean is NaN, contradicts nothing.
    cannot_be_good, cannot_be_bad = (
        ~mask & ~np.isnan(pooled_means) for mask in problem.compute_correct_labels(pooled_means)
    )
    arms = pd.Index(table.arms, dtype=object)
    is_conflict = (arms.isin(verdict.good) & cannot_be_good) | (arms.isin(verdict.bad) & cannot_be_bad)
    block_means = table.sums / table.counts.clip(1)
    if verdict.answer == "positive" and (~cannot_be_good).sum() < problem.question.L:
        is_conflict |= cannot_be_good & problem.is_good(block_means)
    if verdict.answer == "negative" and cannot_be_bad.sum() >= problem.question.L:
        is_conflict |= cannot_be_bad & ~problem.is_good(block_means)
    if is_conflict.any():
        index = int(is_conflict.argmax())
        raise DataError(
            f"no verdict: arm {table.arms[index]!r} has a mean per block of {block_means[index]:.4g}, but all its "
            f"results together have a mean of {pooled_means[index]:.4g}, on the other side of the threshold. Its "
            f"large blocks differ from its small ones. Separate them, with {format_option('where')} or a second "
            f"{format_option('arm')} column, or use a {format_option('block')} column with blocks of similar size"
        )
