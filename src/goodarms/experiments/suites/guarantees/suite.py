"""The experiments and the notebook that test the guarantees."""

from pathlib import Path

from goodarms.experiments.suite_registry import Notebook, Suite

ADVERSARIAL_EXPERIMENTS = (
    "fool_find_one",
    "fool_find_one_skewed",
    "fool_at_least",
    "fool_at_least_skewed",
    "fool_at_least_to_the_end",
)
ADVERSARIAL_VARIANCE_EXPERIMENTS = tuple(
    f"fool_{kind}_{question}" for kind in ("rare", "sds") for question in ("find_one", "at_least")
)
TOLERANCE_EXPERIMENTS = tuple(
    f"tolerant_{question}{rewards}"
    for question in ("find_one", "at_least", "find", "classify")
    for rewards in ("", "_normal")
)
SMALL_DELTA_EXPERIMENTS = ("small_delta_at_least", "small_delta_find_one")
CONSTANT_ARM_EXPERIMENTS = ("constant_arm",)
_OUTPUTS = (
    "guarantees_tolerance",
    "guarantees_errors",
    "guarantees_spreads",
    "guarantees_small_delta",
    "guarantees_constant_arm",
)

SUITE = Suite(
    directory=Path(__file__).parent,
    report_index=6,
    notebooks={
        "guarantees": Notebook(
            "Guarantees",
            TOLERANCE_EXPERIMENTS
            + ADVERSARIAL_EXPERIMENTS
            + ADVERSARIAL_VARIANCE_EXPERIMENTS
            + SMALL_DELTA_EXPERIMENTS
            + CONSTANT_ARM_EXPERIMENTS,
            figures=_OUTPUTS,
            tables=_OUTPUTS,
        )
    },
    labels={
        "just_under": "Just under",
        "one_short": "One short",
        "just_enough": "Just enough",
        "none_finishing": "None, to the end",
        "one_short_finishing": "One short, to the end",
        "skewed_just_under": "Skewed, just under",
        "skewed_one_short": "Skewed, one short",
        "skewed_just_enough": "Skewed, just enough",
        "rare_highs": "Rare highs",
        "rare_lows": "Rare lows",
        "sds_just_under": "Many sds, just under",
        "sds_just_enough": "Many sds, just enough",
        "under_the_band": "Under the band",
        "over_the_band": "Over the band",
        "around_the_band": "On ξ and both sides",
        "normal_around_the_band": "The same, normal",
    },
)
