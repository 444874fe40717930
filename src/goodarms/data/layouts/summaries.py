"""The layout with a mean, an sd and a count per arm, or per batch of an arm."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goodarms.data.cells.columns import Column
from goodarms.data.cells.names import assign_arms
from goodarms.data.cells.precision import compute_rounding_errors
from goodarms.data.cells.values import ParsedColumn, parse_column
from goodarms.data.checks.batches import describe_mean_overdispersion
from goodarms.data.checks.unusual_values import check_missing_codes
from goodarms.data.entries import Batches, Results
from goodarms.data.layouts.counts import describe_batches, parse_sizes, sum_rounding_bounds
from goodarms.data.layouts.observations import combine_scales, find_extremes
from goodarms.data.options import TableOptions
from goodarms.data.table import Table
from goodarms.data.text import split_camel_case
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.option_syntax import format_option

_SD_HEADING = re.compile(r"(?:^|[\W_])(?:s\.?d|(?:std?|standard)[\W_]*dev\w*)(?:$|[\W_])|std$", re.IGNORECASE)
_OTHER_DISPERSION_HEADING = re.compile(
    r"(?:^|[\W_])(?:s\.?e\.?m?|(?:std?|standard)?[\W_]*err(?:or)?|ci\d*|var(?:iance)?|cv|rsd)(?:$|[\W_])",
    re.IGNORECASE,
)


def read_summaries(
    arm_columns: Sequence[Column], mean: Column, sd: Column, totals: Sequence[Column], options: TableOptions
) -> tuple[Table, Batches]:
    """Pool each arm's rows. Results whose mean is not given count as missing."""
    arms, arm_indexes, notes = assign_arms(arm_columns, options.arms)
    sizes, parsed_means = parse_sizes([mean, sd], totals, options), parse_column(mean, options)
    means, mean_errors = parsed_means.numbers, compute_rounding_errors(mean, parsed_means, options.precision)
    is_known = ~np.isnan(means) & (sizes > 0)
    parsed_sds = _parse_sds(sd, is_known & (sizes > 1), options)
    combine_scales([mean, sd], [parsed_means, parsed_sds], notes)
    if not options.trust_rows:
        check_missing_codes(Results(arms, arm_indexes, mean.rows, means).select_entries(is_known))
    sum_bounds = (means - mean_errors) * sizes, (means + mean_errors) * sizes
    batches = Batches(arms, arm_indexes, mean.rows, means * sizes, sizes, *sum_bounds)
    known, sds = batches.select_entries(is_known), parsed_sds.numbers[is_known]
    counts, sums = known.sum_by_arm(known.sizes), known.sum_by_arm(known.sums)
    # Each arm's sums of squares within its rows and between them.
    ss_within = known.sum_by_arm(sds**2 * (known.sizes - 1))
    deviations = means[is_known] - (sums / counts.clip(1))[known.arm_indexes]
    ss_between = known.sum_by_arm(known.sizes * deviations**2) * (known.counts > 1)
    overdispersion = None if options.block else describe_mean_overdispersion(known, ss_within, ss_between)
    # By the triangle inequality, rounding adds at most its own norm to the norm of the deviations.
    max_sds = sds + compute_rounding_errors(sd, parsed_sds, options.precision)[is_known]
    error_norms = np.sqrt(known.sum_by_arm(known.sizes * mean_errors[is_known] ** 2)) * (known.counts > 1)
    max_ss = known.sum_by_arm(max_sds**2 * (known.sizes - 1)) + (np.sqrt(ss_between) + error_norms) ** 2
    bounds = sum_rounding_bounds(known)
    assert bounds is not None
    table = Table(
        arms,
        counts=counts.astype(np.int64),
        sums=sums,
        missing=batches.sum_by_arm(sizes * ~is_known).astype(np.int64),
        observations=None,
        is_binary=False,
        extremes=find_extremes([mean], [parsed_means]),
        notes=(*notes, *describe_batches(batches, overdispersion, options)),
        scale=parsed_means.scale,
        uneven_batches=overdispersion,
        sds=_compute_sds(ss_within + ss_between, counts),
        rounding=replace(bounds, max_sds=_compute_sds(max_ss, counts)),
    )
    return table, batches


def _compute_sds(sums_of_squares: Floats, counts: Floats) -> Floats:
    return np.sqrt(sums_of_squares / (counts - 1).clip(1))


def _parse_sds(column: Column, is_required: Flags, options: TableOptions) -> ParsedColumn:
    """Parse the sds of the rows in `is_required`, and return 0 for the others."""
    heading = split_camel_case(column.name)
    if _OTHER_DISPERSION_HEADING.search(heading) and not (_SD_HEADING.search(heading) or options.trust_rows):
        raise DataError(
            f"column {column.name!r} is not named like a standard deviation. {format_option('sd')} takes that of the "
            "single results, which is the standard error times √n. If the column holds that, add "
            + format_option("trust_rows", True)
        )
    parsed = parse_column(column, options)
    column.reject_cells(is_required & ~(parsed.numbers >= 0), "but several results need an sd of 0 or more")
    return parsed._replace(numbers=np.where(is_required, parsed.numbers, 0.0))
