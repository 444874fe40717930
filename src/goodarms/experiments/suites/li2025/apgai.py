"""Tables 2 and 3 of Li and Cheung: APGAI's capped trials and stopping times."""

import pandas as pd

from goodarms.experiments.analysis.labels import get_family_label, sort_families
from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.suites.li2025.suite import PUBLISHED_FILES
from goodarms.plotting.theme import STANDARD_ERROR_COUNT, format_range

_APGAI = "li2025/apgai"
_KEY_COLUMNS = ["family", "K", "delta", "trials"]


def tabulate_failures(cells: pd.DataFrame) -> TypesetTable:
    """Create Table 2. A failure is a trial that is still undecided at the cap."""
    simulated = select_algorithm(cells, _APGAI)[[*_KEY_COLUMNS, "undecided"]]
    simulated = simulated.rename(columns={"undecided": "failures"})
    data = simulated.merge(_read_published_failures(), on=["family", "K", "delta"], how="left")
    caption = f"Trials in which APGAI reached the cap, out of {_describe_trials(data)}."
    published = data.dropna(subset="published_failures")
    rows = {"ours": data["failures"].map(str), "paper": published["published_failures"].map(str)}
    if (published["published_trials"] != published["trials"]).any():
        caption += f" The paper's counts are out of {format_range(published['published_trials'])}."
    return TypesetTable(data, (_create_block(caption, data, rows),))


def tabulate_stopping_times(cells: pd.DataFrame) -> TypesetTable:
    """Create Table 3, with the published value under each of ours."""
    data = select_algorithm(cells, _APGAI)[[*_KEY_COLUMNS, "mean", "se", "published", "published_se"]]
    caption = (
        rf"Stopping time of APGAI: mean $\pm$ {STANDARD_ERROR_COUNT} standard errors, over {_describe_trials(data)}. "
        "A trial that reached the cap counts at the cap."
    )
    rows = {
        "ours": _format_intervals(data["mean"], data["se"]),
        "paper": _format_intervals(data["published"], data["published_se"]),
    }
    return TypesetTable(data, (_create_block(caption, data, rows),))


def _read_published_failures() -> pd.DataFrame:
    columns = ["family", "K", "delta", "runs", "failures"]
    table = pd.read_csv(PUBLISHED_FILES["li2025_tables"], usecols=columns)
    new_names = {"runs": "published_trials", "failures": "published_failures"}
    return table.astype(dict.fromkeys(new_names, "Int64")).rename(columns=new_names)


def _describe_trials(data: pd.DataFrame) -> str:
    return rf"{format_range(data['trials'])} trials with $\delta$ = {format_range(data['delta'])}"


def _format_intervals(means: pd.Series, errors: pd.Series) -> pd.Series:
    texts = [
        rf"{mean:,.0f}$\pm${STANDARD_ERROR_COUNT * error:,.0f}" if pd.notna(error) else f"{mean:,.0f}"
        for mean, error in zip(means, errors, strict=True)
    ]
    return pd.Series(texts, index=means.index, dtype=object)[means.notna()]


def _create_block(caption: str, data: pd.DataFrame, sources: dict[str, pd.Series]) -> TableBlock:
    """Lay out one column per K and one row per family and source. The values of `sources` share `data`'s index."""
    arm_counts, deltas = sorted(data["K"].unique()), sorted(data["delta"].unique(), reverse=True)
    rows = []
    for family in sort_families(data["family"]):
        for delta in deltas:
            cells = data[(data["family"] == family) & (data["delta"] == delta)]
            label = get_family_label(family) + (rf", $\delta$ = {delta:g}" if len(deltas) > 1 else "")
            for source, texts in sources.items():
                texts_by_arm_count = {K: texts[row] for row, K in cells["K"].items() if row in texts.index}
                if texts_by_arm_count:
                    rows.append([label, source, *(texts_by_arm_count.get(K, "") for K in arm_counts)])
                    label = ""
    columns = ["Family", "Source", *(f"$K = {K}$" for K in arm_counts)]
    return TableBlock(caption, pd.DataFrame(rows, columns=columns), "ll" + "r" * len(arm_counts))
