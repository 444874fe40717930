"""The experiments and the notebook that compare Scout with the baselines."""

from pathlib import Path

from goodarms.experiments.suite_registry import Notebook, Suite

LI_GRID_EXPERIMENTS = ("field_li",)
TABATA_GRID_EXPERIMENTS = ("field_tabata_100", "field_tabata_20")
RANDOM_EXPERIMENTS = ("random_find_one", "random_at_least", "random_find", "random_classify")
UNKNOWN_VARIANCE_EXPERIMENTS = (
    "spread_normal_find_one",
    "spread_normal_find",
    "spread_bounded_find_one",
    "spread_bounded_find",
    "spread_bounded_at_least",
)
OVERHEAD_EXPERIMENTS = ("price_normal", "price_bounded", "price_coins")

SUITE = Suite(
    directory=Path(__file__).parent,
    report_index=4,
    notebooks={
        "scout": Notebook(
            "Scout against the baselines",
            LI_GRID_EXPERIMENTS
            + TABATA_GRID_EXPERIMENTS
            + RANDOM_EXPERIMENTS
            + UNKNOWN_VARIANCE_EXPERIMENTS
            + OVERHEAD_EXPERIMENTS,
            figures=("scout_li", "scout_tabata", "scout_random", "scout_spreads", "scout_gains"),
            tables=("scout_targets", "scout_prices", "scout_gains"),
        )
    },
)
