"""The options that several commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option
lazy from matplotlib.figure import Figure

from goodarms.cli.notes import Notes
from goodarms.data.cells.percentages import parse_number_or_percentage
from goodarms.exceptions import InvalidArgumentError
lazy from goodarms.plotting.theme import save_figure
lazy from goodarms.problem_options import create_question, create_reward_model
lazy from goodarms.questions import Question
lazy from goodarms.rewards import RewardModel

_MAX_DELTA = 0.5


def parse_number(text: str) -> float:
    """Parse an option's number, which may be written as a percentage."""
    try:
        return parse_number_or_percentage(text)
    except ValueError:
        raise BadParameter(f"{text!r} is not a number such as 0.04 or 4%") from None


# An option that takes a number, which may be written as a percentage.
NumberOption = partial(Option, parser=parse_number)


def parse_delta(text: str) -> float:
    """Parse --delta. Reject a value above 0.5, which is probably a confidence level."""
    if (delta := parse_number(text)) > _MAX_DELTA:
        raise BadParameter(
            f"--delta is the probability of a wrong answer, and must be at most {_MAX_DELTA}, got {text}. "
            "For 95% confidence, give --delta 5%"
        )
    return delta


ThresholdOption = Annotated[
    float, NumberOption(metavar="X", help="An arm is good when its mean is at least X.")
]
AtLeastOption = Annotated[
    int | None, Option("--at-least", metavar="L", help="Ask for L good arms, or that there are fewer.")
]
IndependentOption = Annotated[
    bool,
    Option(
        "--independent",
        help="With --at-least: the arms share no items, sites or days, so pool their e-values and identify none.",
    ),
]
FindOneOption = Annotated[bool, Option("--find-one", help="Ask for one good arm, or that there is none.")]
ClassifyOption = Annotated[bool, Option("--classify", help="Ask for every arm to be labelled good or not.")]
ToleranceOption = Annotated[
    float,
    NumberOption(
        metavar="E",
        help="An arm within E of the threshold may be classified either way, so that the study ends.",
    ),
]
DeltaOption = Annotated[
    float,
    Option(
        metavar="D", help="The largest allowed probability of a wrong answer, up to 0.5.", parser=parse_delta
    ),
]
BelowOption = Annotated[
    bool, Option("--below", help="Good means at most the threshold, as for defect rates.")
]
SigmaOption = Annotated[
    float | None,
    NumberOption(metavar="S", help="The noise has tails no heavier than a normal distribution with this sd."),
]
BoundsOption = Annotated[
    tuple[float, float] | None,
    NumberOption(metavar="LOW HIGH", help="No value can lie outside this range."),
]
NormalOption = Annotated[
    bool, Option("--normal", help="The values are normally distributed, with an unknown sd per arm.")
]

PlotOption = Annotated[Path | None, Option(metavar="FILE", help="Save a plot as .png, .pdf or .svg.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
ResultsArgument = Annotated[Path, Argument(metavar="DIRECTORY", help="A results directory.")]


def parse_question_options(
    at_least: int | None, independent: bool, find_one: bool, classify: bool
) -> Question:
    """Return the question that the options select. Pooling needs --independent, since arms often share items."""
    if (at_least is not None) + find_one + classify != 1:
        raise InvalidArgumentError("ask one question: --find-one, --at-least L, or --classify")
    if at_least is not None:
        return create_question("at_least" if independent else "find", at_least)
    if independent:
        raise InvalidArgumentError("--independent is valid only with --at-least")
    return create_question("find_one" if find_one else "classify")


def parse_reward_options(
    sigma: float | None, bounds: tuple[float, float] | None, normal: bool, bernoulli: bool = False
) -> RewardModel | None:
    """Return the reward model that the options select, or None if none of them is given."""
    is_given = {
        "bernoulli": bernoulli,
        "bounded": bounds is not None,
        "normal": normal,
        "gaussian": sigma is not None,
    }
    names = [name for name in is_given if is_given[name]]
    if len(names) > 1:
        choices = "--bernoulli, " * bernoulli + "--bounds, --normal and --sigma"
        raise InvalidArgumentError(f"give only one of {choices}")
    return create_reward_model(names[0], sigma=sigma, bounds=bounds) if names else None


def validate_plot_path(path: Path | None) -> None:
    """Reject an unusable --plot path. Call this first, so that a typo does not waste a long run."""
    if path is not None and path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InvalidArgumentError(f"--plot must end in .png, .pdf or .svg, got {path.name!r}")
    if path is not None and not path.parent.is_dir():
        raise InvalidArgumentError(f"there is no directory {str(path.parent)!r} for --plot")


def save_plot(figure: Figure, path: Path, notes: Notes) -> None:
    """Save `figure`, and add a note if its font lacks a glyph."""
    has_all_glyphs = save_figure(figure, path)
    if not has_all_glyphs:
        notes.add("The plot's font lacks some characters of the names, and draws boxes for them.")
