"""`goodarms decide`: parse the options, and print the decision on a user's table."""

import math
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from goodarms.cli import options
from goodarms.cli.notes import collect_notes
from goodarms.cli.table_options import expand_table_options
from goodarms.cli.terminal import compute_significant_digits, print_json, print_line, print_table
from goodarms.data.options import TableOptions
from goodarms.data.text import format_count, truncate_text
lazy from goodarms.decision.api import read_and_decide
lazy from goodarms.decision.result import (
    TableDecision,
    describe_next_batch,
    describe_remaining,
    list_leading_arms,
)
lazy from goodarms.plotting.arm_table import plot_arm_table

_FilesArgument = Annotated[
    list[Path], Argument(metavar="FILE", help="CSV, TSV, JSON, Excel or Parquet tables; - is standard input.")
]
_MaxArmsOption = Annotated[
    int | None,
    Option(
        metavar="N", min=1, max=10**9, help="Reserve delta for arms that are added later, up to N in all."
    ),
]
_NextOption = Annotated[
    int, Option("--next", metavar="N", min=0, help="How many measurements to suggest, if undecided.")
]


@expand_table_options
def print_decision(
    *,
    files: _FilesArgument,
    threshold: options.ThresholdOption,
    at_least: options.AtLeastOption = None,
    independent: options.IndependentOption = False,
    find_one: options.FindOneOption = False,
    classify: options.ClassifyOption = False,
    tolerance: options.ToleranceOption = 0.0,
    delta: options.DeltaOption = 0.05,
    below: options.BelowOption = False,
    max_arms: _MaxArmsOption = None,
    table_options: TableOptions,
    sigma: options.SigmaOption = None,
    bounds: options.BoundsOption = None,
    normal: options.NormalOption = False,
    batch_size: _NextOption = 10,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Report what a table of results decides, or what to measure next.

    Run it again after each batch, as often as you like. Delta covers all the runs together, provided that the
    question, the threshold and the list of arms stay the same. To add arms later, give --max-arms from the first run.
    """
    problem_arguments = {
        "question": options.parse_question_options(at_least, independent, find_one, classify),
        "threshold": threshold,
        "delta": delta,
        "rewards": options.parse_reward_options(sigma, bounds, normal),
        "good": "below" if below else "above",
        "tolerance": tolerance,
    }
    options.validate_plot_path(plot)
    with collect_notes() as notes:
        decision = read_and_decide(files, table_options, problem_arguments, batch_size, max_arms, notes.add)
        if plot is not None:
            figure = plot_arm_table(decision.table, decision.problem, decision.statement)
            options.save_plot(figure, plot, notes)
    if as_json:
        print_json(_build_json_report(decision, notes))
    else:
        _print_report(decision)


def _build_json_report(decision: TableDecision, notes: list[str]) -> dict[str, Any]:
    return {
        "answer": decision.answer,
        "arm": decision.arm,
        "good": list(decision.good),
        "bad": list(decision.bad),
        "statement": decision.statement,
        "caveats": decision.caveats,
        "intervals": decision.interval_statement,
        "delta": decision.problem.delta,
        "tolerance": decision.problem.tolerance,
        "rewards": decision.problem.rewards.name,
        "arms": len(decision.table),
        "observations": decision.observation_count,
        "missing": decision.missing_count,
        "next": list(decision.next_arms),
        "remaining": decision.remaining,
        "most_remaining": decision.most_remaining,
        "table": decision.table.to_dict("records"),
        "notes": notes,
    }


def _print_report(decision: TableDecision) -> None:
    for line in (decision.statement, decision.caveats, "", *decision.data_summary.split("\n"), ""):
        print_line(line)
    _print_arms(decision)
    if decision.answer != "undecided":
        return
    print_line()
    if decision.next_arms:
        print_line(describe_next_batch(decision))
        rows = [[str(arm), f"{count:,}"] for arm, count in Counter(decision.next_arms).most_common()]
        print_table(["arm", "times" if decision.block_count is None else "blocks"], rows)
    for line in describe_remaining(decision):
        print_line(line)


def _print_arms(decision: TableDecision) -> None:
    arms = list_leading_arms(decision)
    numbers = arms[["mean", "low", "high"]].to_numpy().ravel().tolist()
    digit_count = compute_significant_digits(numbers, decision.problem.threshold)
    rows = [
        [truncate_text(arm), f"{result_count:,}", f"{missing_count:,}"]
        + ["-" if math.isnan(number) else f"{number:.{digit_count}g}" for number in estimates]
        + [label]
        for arm, result_count, missing_count, *estimates, label in arms.itertuples(index=False)
    ]
    print_table(list(arms.columns), rows)
    if omitted_count := len(decision.table) - len(arms):
        print_line(f"and {format_count(omitted_count, 'more arm')}; --json lists them all.")
    print_line(decision.interval_statement)
