"""The table of a user's experiment: one row per instance, one column per algorithm, and the best in bold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from goodarms.experiments.analysis.experiment_layout import (
    format_algorithm_labels,
    format_variable_value,
    list_varying_columns,
    resolve_layout,
)
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable, escape_markup
from goodarms.experiments.columns import INSTANCE_COLUMNS
from goodarms.simulation.comparison import apply_holm_correction
from goodarms.simulation.estimates import CONFIDENCE, estimate_paired_log_ratio

PER_TRIAL_COLUMNS = ("pulls", "guess_correct")  # to be added by `Results.read_paired_cells`
_PAGE_WIDTH = 112  # in characters, approximately
_HEADINGS = {
    "family": "Instance",
    "budget": "Budget",
    "K": "$K$",
    "L": "$L$",
    "M": "Good",
    "delta": r"$\delta$",
}
_KEY_COLUMNS = ["family", "K", "L", "M", "delta", "algorithm", "stopping"]
# The symbol and the explanation of each Boolean column.
_FOOTNOTES = {
    "is_capped": (r"$^\ge$", "some trials were capped, so the mean is too low and cannot win"),
    "dominated": (r"$^\dagger$", "one trial carries the mean"),
    "exceeds_delta": (r"$^\ddagger$", r"it errs more often than $\delta$, and cannot win"),
}


def tabulate_experiment(
    name: str, cells: pd.DataFrame, comparisons: pd.DataFrame, experiment: Mapping[str, Any]
) -> TypesetTable:
    """Tabulate the paired `cells` of an experiment, followed by `comparisons`, its rows of comparisons.csv."""
    shows_errors = resolve_layout(cells, experiment).y == "error"
    p_values = stats.binom.sf(cells["wrong"] - 1, cells["trials"], cells["delta"])
    cells = cells.assign(
        label=format_algorithm_labels(cells),
        is_capped=cells["undecided"] > 0,
        exceeds_delta=p_values < (1 - CONFIDENCE) / len(cells),
    )
    instances = cells.groupby([*INSTANCE_COLUMNS, "budget"], sort=False)
    is_best = pd.concat([_flag_best_cells(instance_cells, shows_errors) for _, instance_cells in instances])
    cells = cells.assign(is_best=is_best, row=instances.ngroup())
    data = cells[[*_KEY_COLUMNS, "trials", "mean", "se", "wrong", "undecided"]].assign(
        over_best=cells["mean"] / instances["mean"].transform("min"),
        **cells[["is_best", "budget", "guess_wrong", "q90", "q99", "dominated"]],
    )
    blocks = _create_instance_blocks(name, cells, shows_errors)
    if len(comparisons) > 1 and not shows_errors:
        labels = cells[["algorithm", "stopping", "label"]].drop_duplicates()
        blocks.append(_create_comparison_block(name, comparisons.merge(labels)))
    return TypesetTable(data, tuple(blocks))


def _flag_best_cells(cells: pd.DataFrame, shows_errors: bool) -> pd.Series:
    """Flag the best of one instance's `cells`, and those not significantly worse in Holm-corrected paired tests."""
    if shows_errors:
        eligible, best = cells, cells.iloc[int((cells["guess_wrong"] / cells["trials"]).argmin())]
        p_values = [
            _compute_mcnemar_p_value(guesses, best["guess_correct"]) for guesses in cells["guess_correct"]
        ]
    elif (eligible := cells[~cells["is_capped"] & ~cells["exceeds_delta"]]).empty:
        return pd.Series(False, cells.index)
    else:
        best = eligible.iloc[int(eligible["mean"].argmin())]
        p_values = [estimate_paired_log_ratio(pulls, best["pulls"]).p_value for pulls in eligible["pulls"]]
    adjusted = apply_holm_correction(np.where(eligible.index == best.name, np.nan, p_values).tolist())
    return pd.Series(cells.index.isin(eligible.index[~(adjusted < 1 - CONFIDENCE)]), cells.index)


def _compute_mcnemar_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """Return the exact McNemar p-value for equal rates in two paired Boolean arrays."""
    first, second = first[: len(second)], second[: len(first)]
    if not (discordant_count := int((first != second).sum())):
        return 1.0
    return float(stats.binomtest(int((first & ~second).sum()), discordant_count).pvalue)


def _create_instance_blocks(name: str, cells: pd.DataFrame, shows_errors: bool) -> list[TableBlock]:
    footnotes = {
        column: note for column, note in _FOOTNOTES.items() if not shows_errors and cells[column].any()
    }
    texts = [_format_cell(cell, shows_errors, footnotes) for cell in cells.to_dict("records")]
    body = cells.assign(text=texts).pivot(index="row", columns="label", values="text")
    body = body[cells["label"].unique()]
    instances, keys = cells.drop_duplicates("row"), list_varying_columns(cells) or ["family"]
    row_headers = pd.DataFrame()
    for key in keys:
        values = instances[key].tolist()
        row_headers[_HEADINGS[key]] = [escape_markup(format_variable_value(value)) for value in values]
    quantity = (
        "the share of wrong answers or best guesses" if shows_errors else "mean pulls ± a standard error"
    )
    caption = (
        f"{escape_markup(name)}: {quantity}. Bold is the best, and any that a paired test at {1 - CONFIDENCE:.0%} with "
        "Holm's correction cannot tell from it."
        + "".join(f" {symbol}: {explanation}." for symbol, explanation in footnotes.values())
    )
    blocks = []
    alignment = "".join("l" if key == "family" else "r" for key in keys)
    header_width = sum(_estimate_column_width(row_headers[key]) for key in row_headers)
    for labels in _paginate_columns(body, _PAGE_WIDTH - header_width):
        columns = body[labels].fillna("–").rename(columns=escape_markup)
        page = pd.concat([row_headers, columns], axis="columns")
        blocks.append(TableBlock(caption, page, alignment + "r" * len(labels)))
        caption = f"{escape_markup(name)}, continued."
    return blocks


def _format_cell(
    cell: Mapping[Any, Any], shows_errors: bool, footnotes: Mapping[str, tuple[str, str]]
) -> str:
    text = f"{cell['guess_wrong'] / cell['trials']:.1%}" if shows_errors else f"{cell['mean']:,.0f}"
    error = "" if shows_errors or np.isnan(cell["se"]) else f" ± {cell['se']:,.{int(cell['se'] < 1)}f}"
    symbols = "".join(symbol.strip("$^") + " " for column, (symbol, _) in footnotes.items() if cell[column])
    return (f"**{text}**" if cell["is_best"] else text) + error + (symbols and f"$^{{{symbols}}}$")


def _estimate_column_width(column: pd.Series) -> int:
    """Estimate the width of `column` in characters, including its padding."""
    visible_text = column.dropna().str.replace(r"\*|\$.*\$", "", regex=True)
    return 3 + max(len(str(column.name).strip("$")), visible_text.str.len().max())


def _paginate_columns(body: pd.DataFrame, max_width: int) -> list[list[str]]:
    """Split the columns of `body` into consecutive groups that each fit in `max_width` characters."""
    pages: list[list[str]] = [[]]
    for label in body.columns:
        if pages[-1] and sum(_estimate_column_width(body[name]) for name in [*pages[-1], label]) > max_width:
            pages.append([])
        pages[-1].append(label)
    return pages


def _create_comparison_block(name: str, comparisons: pd.DataFrame) -> TableBlock:
    rows = [
        [
            escape_markup(row["label"]),
            f"{row['ratio']:.2f}",
            "–" if not row["low"] < row["high"] else f"{row['low']:.2f} to {row['high']:.2f}",
            "–" if np.isnan(row["p"]) else "< 0.001" if row["p"] < 0.001 else f"{row['p']:.2g}",
            f"{row['capped']} of {row['instances']}",
        ]
        for row in comparisons.sort_values("ratio", kind="stable").to_dict("records")
    ]
    caption = (
        f"{escape_markup(name)}: mean pulls over those of {escape_markup(comparisons['baseline'].iloc[0])} on paired "
        "trials, as a geometric mean over the instances. The p-values have Holm's correction."
    )
    headings = ["Algorithm", "Ratio", f"{CONFIDENCE:.0%} interval", "$p$", "Instances with capped trials"]
    return TableBlock(caption, pd.DataFrame(rows, columns=headings), "lrrrr")
