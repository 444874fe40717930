"""`TableDecision`: the result of `decide_table`."""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from goodarms.problem import Problem

# A report lists at most this many arms.
_MAX_LISTED_ARMS = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class TableDecision:
    """The verdict on a table. `str` gives a report like that of `goodarms decide`, followed by the notes.

    `answer`, `good` and `bad` are all correct with probability at least 1 − δ. The intervals in `table` have a δ of
    their own. Arm names are strings, except that a DataFrame's labels, such as integers, keep their type.

    Attributes
    ----------
    answer : {"positive", "negative", "undecided"}
        The answer to the problem's question.
    arm : hashable or None
        For a positive answer that identifies arms: the good arm with the largest e-value.
    good, bad : tuple of hashable
        The arms that are classified so far.
    statement : str
        The verdict as a sentence.
    caveats : str
        What the guarantee assumes that the data cannot show.
    problem : Problem
        The problem, with the reward model of the observations. In blocks, that can differ from the stated model.
    table : pandas.DataFrame
        A row per arm: `arm`, `count`, `missing`, `mean`, the interval from `low` to `high`, and the log e-values
        `evidence_good` and `evidence_bad`.
    data_summary : str
        What was read, and how missing results were treated, in a sentence per line.
    block_count : int or None
        The number of blocks, if the option `block` was given. Counts and measurements are then in blocks.
    control : str or None
        The name of the control arm, which has no row in `table`.
    next_arms : tuple of hashable
        The arm of each suggested measurement. It is empty unless the answer is undecided.
    remaining : float
        A rough estimate of the measurements still needed: 0 after a verdict, and infinite if there is no estimate.
    most_remaining : float
        An upper bound on them. It is infinite without a tolerance, under `Gaussian()`, and for rounded numbers.
    notes : tuple of str
        Warnings to read beside the verdict, such as rows that were skipped and names that look alike.
    """

    answer: str
    arm: Hashable | None
    good: tuple[Hashable, ...]
    bad: tuple[Hashable, ...]
    statement: str = field(repr=False)
    caveats: str = field(repr=False)
    problem: Problem = field(repr=False)
    table: pd.DataFrame = field(repr=False)
    data_summary: str = field(repr=False)
    block_count: int | None = field(repr=False)
    control: str | None = field(repr=False)
    next_arms: tuple[Hashable, ...] = field(repr=False)
    remaining: float
    most_remaining: float = field(repr=False)
    notes: tuple[str, ...]

    @property
    def observation_count(self) -> int:
        """The number of observations of all arms, without the missing ones."""
        return int(self.table["count"].sum())

    @property
    def missing_count(self) -> int:
        """The number of missing results of all arms."""
        return int(self.table["missing"].sum())

    @property
    def interval_statement(self) -> str:
        """The guarantee of the intervals in `table`, as a sentence."""
        return (
            "The intervals from low to high are a separate guarantee: "
            f"the probability that any of them misses its mean is at most {self.problem.delta:g}."
        )

    def __str__(self) -> str:
        lines = [self.statement, self.caveats, "", self.data_summary, ""]
        lines.append(list_leading_arms(self).to_string(index=False, na_rep="-"))
        if len(self.table) > _MAX_LISTED_ARMS:
            lines.append(f"The attribute `table` has all {len(self.table):,} arms.")
        lines.append(self.interval_statement)
        if self.answer == "undecided":
            lines.append("")
            if pulls := [f"{arm!r} × {count:,}" for arm, count in Counter(self.next_arms).most_common()]:
                lines.append(f"{describe_next_batch(self)} {', '.join(pulls)}.")
            lines += describe_remaining(self)
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])


def list_leading_arms(decision: TableDecision) -> pd.DataFrame:
    """Return the rows of a report: good arms first, then by mean, and last the arms without results."""
    table = decision.table
    standardized_means = decision.problem.standardize(table["mean"].to_numpy(np.float64))
    is_good = table["arm"].isin(set(decision.good))
    rows = table.iloc[np.lexsort((-standardized_means, ~is_good))[:_MAX_LISTED_ARMS]]  # NaN sorts last
    good, bad = decision.good, decision.bad
    labels = ["good" if arm in good else "not good" if arm in bad else "-" for arm in rows["arm"]]
    columns = rows[["arm", "count", "missing", "mean", "low", "high"]]
    return columns.rename(columns={"count": "results"}).assign(settled=labels)


def describe_next_batch(decision: TableDecision) -> str:
    """Return the heading of the suggested measurements."""
    if decision.block_count is None:
        return "Measure next:"
    control = "" if decision.control is None else f", with {decision.control!r} in each"
    return f"Measure next, in new blocks{control}:"


def describe_remaining(decision: TableDecision) -> list[str]:
    """Return sentences on the estimated and the maximum number of measurements still needed."""
    if decision.remaining < len(decision.next_arms):
        lines = ["If the means stay as they look, that may be enough."]
    elif math.isfinite(decision.remaining):
        estimate = float(f"{decision.remaining:.2g}")
        lines = [f"A rough guess at the measurements still needed: {estimate:,.0f}."]
    else:
        lines = ["The data give no estimate of the measurements still needed."]
    if math.isfinite(decision.most_remaining):
        lines.append(f"With this tolerance, at most {decision.most_remaining:,.0f} more can be needed.")
    return lines
