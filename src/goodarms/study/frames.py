"""Validate the DataFrame of `add_data`: a table of results, or a record."""

import math

import numpy as np
lazy import pandas as pd

from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.problem import Problem
from goodarms.study.arm_index import ArmIndex
from goodarms.study.conversion import convert_array, convert_scalar
from goodarms.study.events import Batch
from goodarms.study.inputs import RowValidator, describe_sum_error
from goodarms.study.records import LATE, MISSING, PENDING, RECORD_COLUMNS, RESULT, STATUSES, TOTAL, Record
from goodarms.utils.arrays import Flags, Floats, Integers

MAX_REQUESTS = 1_000_000  # in one ask, or in one row of a record
# Column names that give how often a row occurred. The first two come from `value_counts()`.
_FREQUENCY_COLUMNS = {"count", "proportion", "counts", "frequency", "freq"}
# These can also name a covariate, so they count only where no (arm, reward) pair repeats. `groupby().size()`
# gives the first two.
_POSSIBLE_FREQUENCY_COLUMNS = {"size", "0", "n"}


def parse_frame(problem: Problem, index: ArmIndex, data: pd.DataFrame) -> Batch | Record:
    """Return the results in `data`, or its record. An error names the invalid row."""
    if not isinstance(data, pd.DataFrame) or not {"arm", "reward"} <= set(data.columns):
        found = list(data.columns) if isinstance(data, pd.DataFrame) else type(data).__name__
        raise DataError(f"data must be a DataFrame with the columns 'arm' and 'reward', got {found}")
    absent_columns = [name for name in RECORD_COLUMNS if name not in data]
    for name in data.columns[data.columns.duplicated()]:
        if name in ("arm", "reward") or not absent_columns:
            raise DataError(f"data has more than one column named {name!r}")
    if not absent_columns:
        return _parse_record(problem, index, data)
    if len(data) and "status" in data and data["status"].isin(STATUSES).all():
        raise DataError(f"this looks like a study's record, but it lacks the column {absent_columns[0]!r}")
    _reject_frequency_table(data)
    validator, is_missing = _create_validator(problem, data), data["reward"].isna().to_numpy()
    batch = Batch.from_columns(
        _parse_arms(index, data), 1, _parse_values(problem, validator, data["reward"], is_missing)
    )
    validator.validate_sums(batch.counts, batch.sums, batch.sds, is_missing)
    return batch


def _parse_record(problem: Problem, index: ArmIndex, data: pd.DataFrame) -> Record:
    if (is_repeated := data["step"].duplicated()).any():
        raise DataError(
            f"step {data['step'][is_repeated].iloc[0]} occurs more than once in the record, so results may "
            "count twice. Pass only the latest observations(); to join separate studies, renumber `step`"
        )
    data = data.sort_values("step", kind="stable")
    validator, statuses = _create_validator(problem, data), data["status"]
    validator.require_all(
        statuses.isin(STATUSES).to_numpy(),
        lambda row: f"the status must be one of {', '.join(STATUSES)}, got {statuses.iloc[row]!r}",
    )
    is_result, is_total, is_pending, is_missing, is_late = (
        statuses.isin([status]).to_numpy() for status in (RESULT, TOTAL, PENDING, MISSING, LATE)
    )
    counts = _convert_column(data["count"])[0]
    counts[is_result & data["count"].isna().to_numpy()] = 1
    validator.validate_counts(counts, 1)
    validator.require_all(
        ~is_result | (counts == 1),
        lambda row: f"the status 'result' needs a count of 1, got {counts[row]:.0f}; use 'total' and `sum`",
    )
    validator.require_all(
        ~is_pending | (counts <= MAX_REQUESTS),
        lambda row: f"the status 'pending' needs a count of at most {MAX_REQUESTS:,}, got {counts[row]:,.0f}",
    )
    values = (
        data["reward"]
        .astype(object)
        .where(data["reward"].notna(), data["sum"].to_numpy(object))
        .infer_objects()
    )
    has_no_value = is_pending | is_missing | (is_late & values.isna().to_numpy())
    sums = _parse_values(problem, validator, values, has_no_value)
    sds = np.where(
        has_no_value | is_result, math.nan, convert_array(data["sd"]) if "sd" in data else math.nan
    )
    validator.validate_sums(counts, sums, sds, has_no_value)
    rows = Batch(
        _parse_arms(index, data), counts, sums, sds, is_total | (is_late & (counts > 1)), is_ordered=True
    )
    keys = data.loc[is_late, "problem"].dropna() if "problem" in data else ()
    return Record(rows, is_pending, is_late, next(filter(None, keys), None))


def _create_validator(problem: Problem, data: pd.DataFrame) -> RowValidator:
    return RowValidator(problem, lambda row: _describe_row(data, row))


def _describe_row(data: pd.DataFrame, row: int) -> str:
    return f"row {data.index[row : row + 1].tolist()[0]!r} of the data"


def _parse_arms(index: ArmIndex, data: pd.DataFrame) -> Integers:
    arms: list[int] = []
    try:
        for name in data["arm"].tolist():
            arms.append(index.get_index(name))
    except InvalidArgumentError as error:
        raise DataError(f"{_describe_row(data, len(arms))}: {error}") from None
    return np.array(arms, np.int64)


def _parse_values(problem: Problem, validator: RowValidator, column: pd.Series, is_skipped: Flags) -> Floats:
    """Return the numbers in `column`, with NaN in the skipped rows."""
    values, is_number = _convert_column(column)
    validator.require_all(is_skipped | is_number, lambda row: describe_sum_error(problem, column.iloc[row]))
    return np.where(is_skipped, math.nan, values)


def _convert_column(column: pd.Series) -> tuple[Floats, Flags]:
    """Return `column` as floats, and whether each entry is a number or a null. Any other entry becomes NaN."""
    if column.dtype.kind in "biuf":
        return convert_array(column), np.ones(len(column), bool)
    numbers = [convert_scalar(value) for value in column.tolist()]
    return np.array(numbers, np.float64), np.array([number is not None for number in numbers], bool)


def _reject_frequency_table(data: pd.DataFrame) -> None:
    """Raise DataError if a column shows that a row stands for several results.

    Such rows are not expanded, since their `reward` may be a repeated value, a mean or a sum.
    """
    for name, column in data.items():
        key = str(name).casefold()
        is_frequency = key in _FREQUENCY_COLUMNS or (
            key in _POSSIBLE_FREQUENCY_COLUMNS
            and pd.api.types.is_integer_dtype(column)
            and not data.duplicated(["arm", "reward"]).any()
        )
        if is_frequency and column.dropna().ne(1).any():
            raise DataError(
                f"data must have one row per result, but its column {name!r} suggests aggregated rows. Pass the "
                "rows from before the aggregation, or each arm's count and sum to add_totals. If each row is one "
                "result, pass data[['arm', 'reward']]"
            )
