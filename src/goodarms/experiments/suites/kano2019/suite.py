"""The experiments and the notebook of Kano et al.'s three instances."""

from pathlib import Path

from goodarms.experiments.suite_registry import Notebook, Suite

EXPERIMENTS = ("kano2019_at_half", "kano2019_at_035")

SUITE = Suite(
    directory=Path(__file__).parent,
    report_index=3,
    notebooks={
        "kano2019": Notebook(
            "Kano et al., the time to each good arm",
            EXPERIMENTS,
            figures=("kano2019_times",),
            tables=("kano2019_times", "kano2019_rerun", "kano2019_ratios"),
        )
    },
    labels={f"threshold_{number}": f"Threshold {number}" for number in (1, 2, 3)},
)
