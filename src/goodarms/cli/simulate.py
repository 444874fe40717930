"""`goodarms simulate`: how many measurements each algorithm needs, on given means or on a resampled table."""

import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import goodarms as ga
from goodarms.cli import options
from goodarms.cli.notes import collect_notes
from goodarms.cli.parsing import wrap_plugin_errors
from goodarms.cli.table_options import expand_table_options
from goodarms.cli.terminal import print_json, print_line, print_table
from goodarms.data.cells.percentages import check_scale, parse_number_or_percentage
from goodarms.data.options import TableOptions
from goodarms.data.text import format_count
from goodarms.exceptions import InvalidArgumentError
from goodarms.utils.validation import validate_integer
lazy from goodarms.data.models.fitting import fit_reward_model
lazy from goodarms.data.models.replay import create_replay_instance
lazy from goodarms.data.reading import read_table
lazy from goodarms.engine.instance import Instance, PerArm, create_instance
lazy from goodarms.methods.algorithm_spec import normalize_entry
lazy from goodarms.methods.registry import find_algorithm, list_proven_algorithms
lazy from goodarms.plotting.budget import plot_decisions_by_budget
lazy from goodarms.problem import Problem
lazy from goodarms.simulation.comparison import select_default_baseline
lazy from goodarms.simulation.simulate import resolve_algorithms
lazy from goodarms.simulation.summary import summarize_algorithms

_UNIFORM = "uniform"


@expand_table_options
def simulate_algorithms(
    *,
    threshold: options.ThresholdOption,
    files: Annotated[list[Path] | None, Argument(metavar="[FILE]", help="Tables to resample.")] = None,
    means: Annotated[
        list[str] | None, Option(metavar="MEAN ...", help="The arms' means, in place of a file.")
    ] = None,
    at_least: options.AtLeastOption = None,
    independent: options.IndependentOption = False,
    find_one: options.FindOneOption = False,
    classify: options.ClassifyOption = False,
    tolerance: options.ToleranceOption = 0.0,
    delta: options.DeltaOption = 0.05,
    below: options.BelowOption = False,
    table_options: TableOptions,
    sigma: options.SigmaOption = None,
    bounds: options.BoundsOption = None,
    normal: options.NormalOption = False,
    bernoulli: Annotated[bool, Option("--bernoulli", help="The means are success probabilities.")] = False,
    algorithms: Annotated[
        list[str] | None,
        Option(
            "--algorithms",
            "--algorithm",
            metavar="NAME ...",
            help="Names, Python files, or 'all' that have a proof. Settings follow in brackets, as in "
            "'tas[tracking=d]' or 'mine.py[beta=[0.1,0.5]]'.  [default: scout uniform]",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(metavar="NAME", help="Compare the others with this one; scout or the first by default."),
    ] = None,
    trials: Annotated[int, Option(metavar="N", help="Simulated studies per algorithm.")] = 200,
    seed: Annotated[int, Option(metavar="N")] = 0,
    max_pulls: Annotated[
        float, options.NumberOption(metavar="N", help="A study ends undecided after this many pulls.")
    ] = 1e7,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Compare the measurements that algorithms need.

    The arms are typed means, or the results in a file, drawn with replacement. With --means and --normal, --sd
    takes the true sd: one number, or one per arm with commas between.
    """
    question = options.parse_question_options(at_least, independent, find_one, classify)
    options.validate_plot_path(plot)
    if (not files) == (means is None):
        raise InvalidArgumentError("give either a FILE to resample or --means")
    if not files and replace(table_options, sd=None) != TableOptions():
        raise InvalidArgumentError("the options that describe a table need a FILE, not --means")
    rewards = options.parse_reward_options(sigma, bounds, normal, bernoulli)

    with collect_notes() as notes:
        sds = None
        if files:
            table = read_table(files, **asdict(table_options))
            check_scale(table, threshold, tolerance)
            notes.add(*table.notes)
            if missing_count := int(table.missing.sum()):
                notes.add(f"The replay leaves out {format_count(missing_count, 'missing result')}.")
            rewards = fit_reward_model(table, rewards)
            arm_values: PerArm | Instance = create_replay_instance(table, rewards)
        else:
            arm_values = _parse_numbers("--means", means or [])
            if rewards is None:
                raise InvalidArgumentError(
                    "--means needs a reward model: --bernoulli, --bounds LOW HIGH, --normal or --sigma S"
                )
            sds = None if table_options.sd is None else _parse_numbers("--sd", [table_options.sd])
        good: Any = "below" if below else "above"
        problem = Problem(question, threshold, delta, rewards=rewards, good=good, tolerance=tolerance)
        instance = create_instance(problem, arm_values, sds)
        names = _expand_algorithm_names(algorithms or ["scout", _UNIFORM], problem)
        if at_least and not independent and not all(_supports_problem(name, problem) for name in names):
            problem = replace(problem, question=ga.AtLeast(at_least))
            notes.add(
                "Not every algorithm can identify the good arms, so all run the pooled test of --independent."
            )
        labels = list(resolve_algorithms(names, problem))
        if baseline not in (None, *labels):
            raise InvalidArgumentError(f"--baseline must be one of {', '.join(labels)}, got {baseline!r}")
        pull_limit = validate_integer("--max-pulls", max_pulls, 1)  # parsed as a float, to allow 1e6
        with wrap_plugin_errors(any(normalize_entry(name)["name"].endswith(".py") for name in names)):
            trial_table = ga.simulate(problem, instance, names, trials, seed, max_pulls=pull_limit)
        lower_bound = ga.lower_bound(problem, instance)
        if plot is not None:
            options.save_plot(plot_decisions_by_budget(trial_table, lower_bound), plot, notes)
        summaries = summarize_algorithms(trial_table, baseline)
        for name in (row["algorithm"] for row in summaries if row["dominated"]):
            notes.add(f"One trial dominates the mean of {name}; run more before you rely on it.")
    report = {
        "arms": len(instance),
        "trials": trials,
        "lower_bound": lower_bound,
        "most_pulls": ga.most_pulls(problem, len(instance)),
        "baseline": baseline or select_default_baseline(labels),
        "algorithms": summaries,
        "notes": notes,
    }
    if as_json:
        print_json(report)
    else:
        _print_report(report, problem)


def _parse_numbers(option: str, arguments: list[str]) -> list[float]:
    # If spaces separate the numbers, a comma inside one could be a decimal mark, so it is not a separator.
    texts = arguments[0].split(",") if len(arguments) == 1 else [text.removesuffix(",") for text in arguments]
    try:
        return [float(parse_number_or_percentage(text)) for text in texts]
    except ValueError:
        given = " ".join(arguments)
        raise InvalidArgumentError(f"{option} takes numbers such as 0.2 0.5, got {given!r}") from None


def _expand_algorithm_names(arguments: list[str], problem: Problem) -> list[str]:
    """Replace "all" with the algorithms that have a proof for `problem`, and remove duplicates."""
    proven_names = list_proven_algorithms(problem)
    names = (name for text in arguments for name in (proven_names if text == "all" else [text]))
    return list(dict.fromkeys(names))


def _supports_problem(algorithm: str, problem: Problem) -> bool:
    return bool(find_algorithm(normalize_entry(algorithm)["name"]).resolve_options(problem))


def _print_report(report: dict[str, Any], problem: Problem) -> None:
    summaries = report["algorithms"]
    print_line(
        f"Measurements needed for {format_count(report['arms'], 'arm')} with {problem.rewards.name} rewards at "
        f"delta {problem.delta:g}, over {format_count(report['trials'], 'trial')}:"
    )
    header = ["algorithm", "mean", "se", "median", "90% within", "wrong", "undecided"]
    keys = ("mean", "se", "median", "q90", "wrong", "undecided")
    rows = [[row["algorithm"], *(f"{row[key]:,.0f}" for key in keys)] for row in summaries]
    if uniform_mean := next((row["mean"] for row in summaries if row["algorithm"] == _UNIFORM), None):
        header.append(f"vs {_UNIFORM}")
        for cells, row in zip(rows, summaries, strict=True):
            cells.append(f"{row['mean'] / uniform_mean:.1%}")
    print_table(header, rows)
    if others := [row for row in summaries if row["algorithm"] != report["baseline"]]:
        print_line()
        header = [f"over {report['baseline']}, paired", "ratio", "95% interval", "corrected p"]
        templates = ("{algorithm}", "{ratio:.2f}", "{low:.2f} to {high:.2f}", "{p:.2g}")
        print_table(header, [[template.format_map(row) for template in templates] for row in others])
        print_line()
    lower_bound, upper_bound = report["lower_bound"], report["most_pulls"]
    print_line(f"No method with this guarantee can average fewer than {lower_bound:,.0f}, the lower bound.")
    if math.isfinite(upper_bound):
        print_line(f"With this tolerance, Scout is proved to end within {upper_bound:,.0f} measurements.")
    if any(row["undecided"] for row in summaries):
        print_line("Undecided trials count at --max-pulls, so the true need is higher where there are any.")
