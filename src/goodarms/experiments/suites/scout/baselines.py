"""Select the baselines for comparisons with Scout, as rows with the columns of summary.csv."""

import numpy as np
import pandas as pd

from goodarms.experiments.analysis.ratios import pair_cells, select_algorithm, summarize_ratios
from goodarms.experiments.columns import INSTANCE_COLUMNS
from goodarms.experiments.execution.reproduction import join_published
from goodarms.plotting.styles import list_algorithm_stopping_pairs


def select_published(cells: pd.DataFrame) -> pd.DataFrame:
    """Return every published mean on the instances of `cells`.

    APGAI is included on `all_worse` only: elsewhere its published means include trials that never stopped.
    """
    rows = join_published(cells[INSTANCE_COLUMNS].drop_duplicates())
    rows = rows[(rows["algorithm"] != "li2025/apgai") | (rows["family"] == "all_worse")]
    se = np.sqrt(rows["published_sd"] ** 2 / rows["runs"] + rows["resolution"] ** 2 / 3)
    columns = [*INSTANCE_COLUMNS, "algorithm", "mean", "se", "undecided"]
    return rows.assign(mean=rows["published"], se=se, undecided=0)[columns]


def select_fastest(baselines: pd.DataFrame) -> pd.DataFrame:
    """Return the row with the smallest mean on each instance.

    The minimum of several noisy means is biased downwards, in favor of the baselines.
    """
    return baselines.sort_values("mean", kind="stable").drop_duplicates(INSTANCE_COLUMNS)


def select_strongest(cells: pd.DataFrame, exclude_evalue: bool = False) -> pd.DataFrame:
    """Return the simulated or published baseline with the smallest paired ratio to Scout on each instance.

    `exclude_evalue` omits the baselines that use Scout's stopping rule instead of their own.
    """
    baselines = pd.concat([_select_simulated(cells, exclude_evalue), _select_valid_published(cells)])
    return _select_min_ratio(select_algorithm(cells, "scout"), baselines)


def pair_strongest_held_out(cells: pd.DataFrame, exclude_evalue: bool = False) -> pd.DataFrame:
    """Pair the strongest baseline on each instance with Scout, by two-fold cross-validation.

    The even trials select the baseline and the odd ones estimate its ratio, then the reverse, and the two ratios are
    averaged. This removes the selection bias of `select_strongest`, but may miss the best baseline, so the bias has
    the opposite sign. A baseline with one trial is excluded. A published mean has little noise, and is in both folds.
    """
    scout, baselines = select_algorithm(cells, "scout"), _select_simulated(cells, exclude_evalue)
    baselines = baselines[baselines["pulls"].map(len) > 1]
    # A published mean is a candidate only on instances that also have a simulated one.
    baselines = pd.concat([baselines, _select_valid_published(baselines)], ignore_index=True)
    fold_pairs = []
    for fold in (0, 1):
        training = baselines.assign(row=baselines.index, pulls=_mask_other_fold(baselines["pulls"], fold))
        selected = baselines.loc[_select_min_ratio(scout, training)["row"]]
        held_out = selected.assign(pulls=_mask_other_fold(selected["pulls"], 1 - fold))
        fold_pairs.append(pair_cells(held_out, scout).set_index(INSTANCE_COLUMNS).sort_index())
    first, second = fold_pairs
    return first.assign(
        ratio=np.sqrt(first["ratio"] * second["ratio"]),
        standard_error=np.hypot(first["standard_error"], second["standard_error"]) / 2,
        degrees_of_freedom=first["degrees_of_freedom"] + second["degrees_of_freedom"],
        numerator_capped=first["numerator_capped"] | second["numerator_capped"],
    ).reset_index()


def pair_with_scout(cells: pd.DataFrame, baseline: tuple[str, str]) -> pd.DataFrame:
    """Return the ratio of `baseline`, an (algorithm, stopping rule), to Scout on each instance."""
    return pair_cells(select_algorithm(cells, *baseline), select_algorithm(cells, "scout"))


def rank_baselines(cells: pd.DataFrame) -> list[tuple[str, str]]:
    """Return the baselines that ran on all of Scout's instances, by increasing geometric mean ratio to Scout."""
    instance_count = len(select_algorithm(cells, "scout"))
    ratios = {
        baseline: summarize_ratios(pair_with_scout(cells, baseline))
        for baseline in list_algorithm_stopping_pairs(_select_simulated(cells))
    }
    complete = [baseline for baseline, ratio in ratios.items() if ratio.cells == instance_count]
    return sorted(complete, key=lambda baseline: ratios[baseline].geometric_mean)


def _select_simulated(cells: pd.DataFrame, exclude_evalue: bool = False) -> pd.DataFrame:
    baselines = cells[cells["algorithm"] != "scout"]
    return baselines[baselines["stopping"] != "evalue"] if exclude_evalue else baselines


def _select_valid_published(cells: pd.DataFrame) -> pd.DataFrame:
    """Return Li and Cheung's published means. Tabata et al.'s threshold does not bound the error by δ."""
    published = select_published(cells)
    return published[published["question"] == "find_one"]


def _select_min_ratio(scout: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    baselines = baselines.merge(scout[INSTANCE_COLUMNS])
    ranked = baselines.assign(ratio=pair_cells(baselines, scout)["ratio"]).sort_values("ratio", kind="stable")
    return ranked.drop_duplicates(INSTANCE_COLUMNS).drop(columns="ratio")


def _mask_other_fold(pulls: pd.Series, fold: int) -> pd.Series:
    """In each cell's array, replace the trials whose index modulo 2 is not `fold` with NaN."""
    return pulls.map(
        lambda array: np.where(np.arange(len(array)) % 2 == fold, array, np.nan) if np.ndim(array) else array
    )
