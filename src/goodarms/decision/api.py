"""`decide_table`, and the sequence of checks that it shares with `goodarms decide`."""

import math
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import pandas as pd

from goodarms.data.cells.percentages import check_scale
from goodarms.data.frames import map_arm_labels
from goodarms.data.models.fitting import fit_reward_model
from goodarms.data.options import OptionValue, TableOptions, list_option_values
from goodarms.data.reading import TableSource, read_table
from goodarms.data.text import convert_cell_to_text
from goodarms.decision.evaluation import evaluate_table
from goodarms.decision.preconditions import check_batches, check_delta
from goodarms.decision.result import TableDecision
from goodarms.exceptions import InvalidArgumentError
from goodarms.problem import Problem, validate_problem
from goodarms.rewards import Bounded
from goodarms.utils.garbage_collection import pause_garbage_collection
from goodarms.utils.validation import validate_integer


def decide_table(
    path_or_frame: TableSource,
    problem: Problem,
    *,
    batch_size: int = 10,
    max_arms: int | None = None,
    result_bounds: tuple[float, float] | None = None,
    **table_options: OptionValue,
) -> TableDecision:
    """Return the verdict on a table of results, with the checks and the result of `goodarms decide`.

    Call it again whenever the table has grown. `problem.delta` covers all the calls together, provided that the
    problem and the list of arms stay the same.

    Parameters
    ----------
    path_or_frame : str, path-like, sequence of those, or pandas.DataFrame
        The table, or several files that are read as one. In a DataFrame, a null is a missing result, an index level
        can be named like a column, and messages count the rows from 1.
    problem : Problem
        `Bernoulli` and `Bounded` rewards describe single results. With the option `block`, `Gaussian` rewards
        describe the block means. With the option `control`, the threshold is the margin over the control.
    batch_size : int, default 10
        The number of measurements to suggest if the answer is undecided.
    max_arms : int, optional
        Reserve δ for arms that are added later, up to this many in all. Pass the same value in every call.
    result_bounds : (float, float), optional
        With the option `control`: the range (low, high) of single results, (0, 1) for yes/no results. Then
        `problem.rewards` is the range of a difference, `Bounded(low - high, high - low)`, so that the threshold
        may be 0 or negative.
    **table_options
        The fields of `goodarms.data.TableOptions`, such as `arm`, `value` and `where`.

    Returns
    -------
    TableDecision
        Its `notes` report skipped rows and other findings, which are not issued as warnings.

    Raises
    ------
    InvalidArgumentError
        If an argument is invalid, two arguments conflict, or `problem.delta` exceeds 0.5.
    DataError
        If the table is unreadable or ambiguous, or a verdict on it would have no guarantee. The subclass
        `ModelViolationError` means that it contradicts `problem.rewards`.

    Examples
    --------
    >>> import pandas as pd
    >>> import goodarms as ga
    >>> frame = pd.DataFrame({"line": ["East", "West"], "defective": [21, 6], "inspected": [420, 800]})
    >>> problem = ga.Problem(ga.FindOne(), 0.04, rewards=ga.Bernoulli(), good="below")
    >>> decision = decide_table(frame, problem, arm="line", successes="defective", total="inspected")
    >>> decision.answer, decision.arm
    ('positive', 'West')
    """
    validate_problem(problem)
    declared_arms = list_option_values(table_options.pop("arms", None))
    options = TableOptions(arms=declared_arms, **table_options)  # type: ignore[arg-type]
    problem_arguments = {field.name: getattr(problem, field.name) for field in fields(problem) if field.init}
    if result_bounds is not None:
        problem_arguments["rewards"] = _create_result_model(result_bounds, problem, options.control)
    batch_size = validate_integer("batch_size", batch_size, 0)
    max_arms = None if max_arms is None else validate_integer("max_arms", max_arms, 1)
    decision = read_and_decide(path_or_frame, options, problem_arguments, batch_size, max_arms)
    if not isinstance(path_or_frame, pd.DataFrame):
        return decision
    declared_labels = {convert_cell_to_text(label): label for label in declared_arms}
    return _restore_labels(decision, declared_labels | map_arm_labels(path_or_frame, options))


def read_and_decide(
    source: TableSource,
    options: TableOptions,
    problem_arguments: Mapping[str, Any],
    batch_size: int,
    max_arms: int | None,
    on_note: Callable[[str], object] = lambda note: None,
) -> TableDecision:
    """Read `source`, run every check, and return the decision.

    `problem_arguments` has every argument of `Problem`, with the `rewards` of `fit_reward_model`. The problem is
    created after reading, because the valid thresholds depend on the fitted model. `on_note` receives each note as
    soon as it is known, also if a later check fails.
    """
    check_delta(problem_arguments["delta"])
    with (
        pause_garbage_collection(),
        warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught,
    ):
        table = read_table(source, **asdict(options))
        check_scale(table, problem_arguments["threshold"], problem_arguments["tolerance"])
        check_batches(table)
        for note in table.notes:
            on_note(note)
        rewards = fit_reward_model(table, problem_arguments["rewards"])
        problem = Problem(**{**problem_arguments, "rewards": rewards})
        decision = evaluate_table(table, problem, options.missing_at_random, batch_size, max_arms)
    notes = dict.fromkeys([*table.notes, *(str(warning.message) for warning in caught), *decision.notes])
    for note in notes:
        if note not in table.notes:
            on_note(note)
    return replace(decision, notes=tuple(notes))


def _create_result_model(
    result_bounds: tuple[float, float], problem: Problem, control: str | None
) -> Bounded:
    """Return the model of single results. Raise InvalidArgumentError unless `problem` has that of differences."""
    if control is None or len(list_option_values(result_bounds)) != 2:
        raise InvalidArgumentError(
            f"result_bounds must be (low, high) and needs control, got {result_bounds!r} and {control!r}"
        )
    rewards = Bounded(*result_bounds)
    width = rewards.high - rewards.low
    given = problem.rewards
    bounds = (given.low, given.high) if isinstance(given, Bounded) else None
    if not (bounds and all(map(math.isclose, bounds, (-width, width), strict=True))):
        raise InvalidArgumentError(
            f"with result_bounds={result_bounds!r}, problem.rewards must be the range of a difference, "
            f"Bounded({-width:.15g}, {width:.15g}), got {given!r}"
        )
    return rewards


def _restore_labels(decision: TableDecision, label_by_name: Mapping[Any, Hashable]) -> TableDecision:
    """Replace the arm names in `decision` by the DataFrame's own labels, such as integers."""
    if all(isinstance(label, str) for label in label_by_name.values()):
        return decision

    def get_labels(names: Iterable[Hashable]) -> tuple[Hashable, ...]:
        return tuple(label_by_name.get(name, name) for name in names)

    return replace(
        decision,
        arm=label_by_name.get(decision.arm, decision.arm),
        good=get_labels(decision.good),
        bad=get_labels(decision.bad),
        next_arms=get_labels(decision.next_arms),
        table=decision.table.assign(arm=pd.Series(get_labels(decision.table["arm"]), dtype=object)),
    )
