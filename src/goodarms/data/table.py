"""A user's table as per-arm arrays. No number in it depends on the order of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from goodarms.data.cells.percentages import CellScale
from goodarms.data.entries import RaggedArray
from goodarms.utils.arrays import Floats, Integers


class Extreme(NamedTuple):
    """The minimum or maximum of a column of results."""

    value: float
    cell_description: str  # for a message: "row 7 of column 'yield' holds '12.5'"


class Blocks(NamedTuple):
    """How results were grouped. A table with blocks has one observation for each arm in each of its blocks."""

    block_count: int  # without the blocks that lack the control
    are_shared: bool  # whether some block holds more than one arm
    control: str | None  # if set, an observation is an arm's block mean minus this arm's
    pooled_means: Floats  # per arm: the mean of its observations, each weighted by its number of results
    missing_result_counts: Integers  # per arm, before averaging
    mean_minority_count: float  # for binary results: the mean count of the rarer outcome in an arm's block


@dataclass(frozen=True, eq=False)
class RoundingBounds:
    """Per-arm bounds on the exact values behind a table's rounded means, sds or rates."""

    min_sums: Floats
    max_sums: Floats
    max_sds: Floats | None = None
    # In blocks: the lower and the upper bounds on the observations, each sorted.
    min_observations: RaggedArray | None = None
    max_observations: RaggedArray | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """A table as `read_table` returns it. Every array has one element per arm, in the order of `arms`.

    Attributes
    ----------
    arms : tuple of str
        The arm names, in natural order.
    counts, missing : ndarray of int
        The number of observations, and of missing ones.
    sums : ndarray of float
        The sum of the observations.
    observations : sequence of ndarray, or None
        Each arm's observations, sorted. None for a table of counts or means, which is never expanded.
    is_binary : bool
        Whether the cells are evidently yes/no: words, counts, or both 0 and 1 and nothing else.
    extremes : tuple of Extreme
        The minimum and the maximum of each column of results or means.
    notes : tuple of str
        What the user should know about how the table was read.
    scale : CellScale
        The notation of the results. Percentages are stored as fractions: 0.975 for 97.5%.
    uneven_batches : str or None
        Why an arm's rows cannot share one rate or mean. If it is set, the totals must not be used for a verdict.
    sds : ndarray of float, or None
        For a table of means: the sample standard deviation of each arm's results.
    rounding : RoundingBounds or None
        For rounded means or rates: bounds on the exact values. A verdict must hold at the unfavorable bound.
    success_description : str or None
        The results that count as 1, as in "over 400", if the options binarize them.
    implicit_failures : tuple of str
        The words that count as 0 because the option `success` does not list them.
    blocks : Blocks or None
        The grouping by the option `block`.
    has_shared_items : bool
        Whether several arms have a result on the same item.
    """

    arms: tuple[str, ...]
    counts: Integers
    sums: Floats
    missing: Integers
    observations: Sequence[Floats] | None
    is_binary: bool
    extremes: tuple[Extreme, ...] = ()
    notes: tuple[str, ...] = ()
    scale: CellScale = CellScale()  # noqa: RUF009
    uneven_batches: str | None = None
    sds: Floats | None = None
    rounding: RoundingBounds | None = None
    success_description: str | None = None
    implicit_failures: tuple[str, ...] = ()
    blocks: Blocks | None = None
    has_shared_items: bool = False
