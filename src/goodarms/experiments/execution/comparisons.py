"""Build comparisons.csv: each algorithm relative to its experiment's baseline, over all instances."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby

import pandas as pd

from goodarms.experiments.columns import STREAM_COLUMNS
from goodarms.experiments.config.schema import Config, Experiment
from goodarms.experiments.config.sources import RandomSource
from goodarms.experiments.planning.cells import Cell
from goodarms.experiments.planning.shards import ShardStore
from goodarms.simulation.comparison import select_default_baseline, tabulate_ratios
from goodarms.simulation.estimates import LogRatio, average_log_ratios, estimate_paired_log_ratio

_KEY_COLUMNS = ["algorithm", "stopping", "baseline", "instances"]


def compare_algorithms(config: Config, cells: Sequence[Cell], store: ShardStore) -> pd.DataFrame:
    """Return the geometric mean of the paired ratios to the baseline, per experiment, algorithm and stopping rule."""
    tables = []
    for name, group in groupby(cells, key=lambda cell: cell.experiment):
        table = _compare_within_experiment(config.selected_experiments[name], list(group), store)
        tables.append(table.assign(experiment=name))
    columns = ["experiment", *_KEY_COLUMNS, "ratio", "low", "high", "p", "capped"]
    return pd.concat(tables, ignore_index=True)[columns]


def _compare_within_experiment(experiment: Experiment, cells: list[Cell], store: ShardStore) -> pd.DataFrame:
    titles = [cell.algorithm_spec.title for cell in cells]
    title = experiment.baseline or select_default_baseline(titles)
    baseline_key = _get_algorithm_key(cells[titles.index(title) if title in titles else 0])
    comparisons: dict[tuple[str, str], list[tuple[LogRatio, Hashable, bool]]] = defaultdict(list)
    # Under a smaller budget, the means would mostly reflect the cap.
    max_budget_cells = (cell for cell in cells if cell.budget == max(experiment.max_pulls))
    for _, group in groupby(max_budget_cells, key=lambda cell: cell.comparison_key):
        cells_by_key = {_get_algorithm_key(cell): cell for cell in group}
        if cell := cells_by_key.get(baseline_key):
            baseline_records = store.read_trials(cell.simulation, cell.trial_count)
            stream = tuple(map(cell.labels.get, STREAM_COLUMNS))
            for key, cell in cells_by_key.items():
                records = store.read_trials(cell.simulation, cell.trial_count)
                is_capped = not (records["answer"].all() and baseline_records["answer"].all())
                ratio = estimate_paired_log_ratio(records["pulls"], baseline_records["pulls"])
                comparisons[key].append((ratio, stream, is_capped))
    rows, averages, is_random = [], [], isinstance(experiment.source, RandomSource)
    for key, per_instance in comparisons.items():
        ratios, streams, capped_flags = zip(*per_instance, strict=True)
        rows.append((*key, baseline_key[0], len(per_instance), sum(capped_flags)))
        averages.append(None if key == baseline_key else average_log_ratios(ratios, streams, is_random))
    return pd.DataFrame(rows, columns=[*_KEY_COLUMNS, "capped"]).join(tabulate_ratios(averages))


def _get_algorithm_key(cell: Cell) -> tuple[str, str]:
    return cell.algorithm_spec.title, cell.simulation.algorithm.stopping
