"""Results that share a batch, site or item: an arm's results in one block count as one observation."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from goodarms.data.cells.columns import Column, find_first_rows
from goodarms.data.cells.names import check_labels_present, check_names, compute_similarity_key
from goodarms.data.entries import Batches, Results
from goodarms.data.options import TableOptions
from goodarms.data.table import Blocks, RoundingBounds, Table
from goodarms.data.text import format_names, normalize_name
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats, Integers
from goodarms.utils.option_syntax import format_option

_SIGNIFICANT_DIGITS = 13


def average_blocks(table: Table, batches: Batches, columns: Sequence[Column], options: TableOptions) -> Table:
    """Replace each arm's results by their mean in each block, minus the control's if there is one.

    `batches` holds the entries of `table`, and `columns` their block labels. If one of an arm's results in a block
    is missing, so is its mean there, unless `options.missing_at_random`.
    """
    batches = batches.select_entries(batches.sizes > 0)
    batch_blocks = _index_blocks(columns, batches.rows)
    block_count = int(batch_blocks.max(initial=-1)) + 1
    # A pair is one arm in one block.
    pair_keys = batches.arm_indexes * np.int64(block_count) + batch_blocks
    pairs, batch_pairs = np.unique(pair_keys, return_inverse=True)
    arm_indexes, block_indexes = np.divmod(pairs, max(block_count, 1))
    sizes = np.bincount(batch_pairs, batches.sizes * ~np.isnan(batches.sums))
    # The rows of `means` are the written means and, if those were rounded, their lower and upper bounds.
    all_sums = [sums for sums in (batches.sums, batches.min_sums, batches.max_sums) if sums is not None]
    means = np.array([_compute_means(sums, batches.sizes, batch_pairs, options) for sums in all_sums])
    control = None if options.control is None else normalize_name(options.control)
    are_shared, missing_result_counts = len(pairs) > block_count, table.missing
    arms, notes = table.arms, list(table.notes)
    if control is not None:
        control_index = _find_control(control, arms)
        is_control = arm_indexes == control_index
        is_paired = np.isin(block_indexes, block_indexes[is_control]) & ~is_control
        _check_pairing(control, is_paired, is_control, block_count, notes)
        if missing_count := int(table.missing[control_index]):
            notes.append(f"The control {control!r} has missing results: {missing_count:,}.")
        control_means = np.full((len(means), block_count), np.nan)
        # The lower bound of a difference takes the control's upper bound.
        control_means[:, block_indexes[is_control]] = means[[0, 2, 1][: len(means)]][:, is_control]
        means, sizes = _subtract_means(means, control_means[:, block_indexes])[:, is_paired], sizes[is_paired]
        arms = arms[:control_index] + arms[control_index + 1 :]
        arm_indexes = (arm_indexes - (arm_indexes > control_index))[is_paired]
        block_count, missing_result_counts = int(is_control.sum()), np.delete(table.missing, control_index)
    is_known = ~np.isnan(means[0])
    written, *bounds = (
        Results(arms, arm_indexes, arm_indexes, row.copy()).select_entries(is_known) for row in means
    )
    sizes = sizes[is_known]
    with np.errstate(invalid="ignore"):
        pooled_means = written.sum_by_arm(written.values * sizes) / written.sum_by_arm(sizes)
    minority_count = min(table.sums.sum(), table.counts.sum() - table.sums.sum())
    mean_minority_count = float(minority_count / max(len(pairs), 1))
    rounding = _compute_rounding_bounds(written, *bounds) if bounds else None
    observations = written.sort_values()
    return replace(
        table,
        arms=arms,
        counts=written.counts,
        sums=written.compute_sums(),
        missing=np.bincount(arm_indexes[~is_known], minlength=len(arms)),
        observations=observations,
        notes=tuple(notes),
        uneven_batches=None,
        sds=None,
        rounding=rounding,
        blocks=Blocks(
            block_count, are_shared, control, pooled_means, missing_result_counts, mean_minority_count
        ),
    )


def _compute_rounding_bounds(written: Results, lower: Results, upper: Results) -> RoundingBounds:
    """Return per-arm bounds, from the `written` block means and their `lower` and `upper` bounds."""
    errors = np.maximum(written.values - lower.values, upper.values - written.values)
    arm_means = written.sum_by_arm(written.values) / written.counts.clip(1)
    deviations = written.values - arm_means[written.arm_indexes]
    # By the triangle inequality, rounding adds at most its own norm to the norm of the deviations.
    norms = np.sqrt(written.sum_by_arm(deviations**2)) + np.sqrt(written.sum_by_arm(errors**2))
    observations = lower.sort_values(), upper.sort_values()
    max_sds = norms / np.sqrt((written.counts - 1).clip(1))
    return RoundingBounds(lower.compute_sums(), upper.compute_sums(), max_sds, *observations)


def _index_blocks(columns: Sequence[Column], rows: Integers) -> Integers:
    """Return the block index of each of `rows`. Similar labels are one block, since merging blocks is always safe."""
    block_indexes = np.zeros(len(rows), np.int64)
    for column in (column.select_rows(np.isin(column.rows, rows)) for column in columns):
        check_labels_present(column, "block", "Write the block in every row, or drop such rows")
        labels, codes = column.factorize_cells()
        describe_label = column.take_rows(find_first_rows(codes)).describe_cell
        check_names(labels, (), describe_label, "rename it", "a block")
        index_by_key: dict[Hashable, int] = {}
        keys = map(compute_similarity_key, labels.to_pylist())
        merged = np.array([index_by_key.setdefault(key, len(index_by_key)) for key in keys], np.int64)
        block_indexes = block_indexes * len(index_by_key) + merged[codes][np.searchsorted(column.rows, rows)]
        block_indexes = np.unique(block_indexes, return_inverse=True)[1]
    return block_indexes


def _compute_means(sums: Floats, sizes: Floats, pair_indexes: Integers, options: TableOptions) -> Floats:
    order = np.lexsort((sizes, sums))  # so that rounding does not depend on the row order
    sums, sizes, pair_indexes = sums[order], sizes[order], pair_indexes[order]
    batch_means = (sums / sizes)[~np.isnan(sums)]
    if options.missing_at_random:
        sums, sizes = np.nan_to_num(sums), sizes * ~np.isnan(sums)
    with np.errstate(invalid="ignore"):
        means = np.bincount(pair_indexes, sums) / np.bincount(pair_indexes, sizes)
    if not len(batch_means):
        return means
    return _round_float_error(means, batch_means).clip(batch_means.min(), batch_means.max())


def _subtract_means(means: Floats, control_means: Floats) -> Floats:
    if not len(known := means[~np.isnan(means)]):
        return means
    return _round_float_error(means - control_means, known).clip(-np.ptp(known), np.ptp(known))


def _round_float_error(values: Floats, operands: Floats) -> Floats:
    """Round `values` to the precision of their `operands`, so that equal values do not get a tiny variance."""
    exponent = math.ceil(math.log10(max(np.abs(operands).max(), 1e-100)))
    return values.round(_SIGNIFICANT_DIGITS - exponent) + 0.0


def _find_control(control: str, arms: tuple[str, ...]) -> int:
    if control not in arms:
        raise DataError(f"the control {control!r} is none of the arms: {format_names(arms)}")
    if len(arms) == 1:
        raise DataError(f"there is no arm to compare with the control {control!r}")
    return arms.index(control)


def _check_pairing(
    control: str, is_paired: Flags, is_control: Flags, block_count: int, notes: list[str]
) -> None:
    """Raise DataError if no arm shares a block with `control`. Append a note on the blocks that lack it."""
    if not is_paired.any() and not is_control.all():
        raise DataError(
            f"no block holds both the control {control!r} and another arm, so there is no difference to test. "
            f"{format_option('block')} must name what they share, such as the day or the site"
        )
    if unpaired_count := block_count - is_control.sum():
        share = f"{unpaired_count:,} of {block_count:,}"
        notes.append(f"Blocks without the control {control!r} are left out: {share}.")
