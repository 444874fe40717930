"""Evaluate a problem on a table: the verdict, the intervals, and the measurements to make next."""

import math
import warnings
from collections.abc import Hashable
from dataclasses import replace

from goodarms.data.table import Table
from goodarms.decision.messages import describe_caveats, describe_data, describe_measure
from goodarms.decision.preconditions import check_pooled_means, check_preconditions, format_unpooled_remedy
from goodarms.decision.result import TableDecision
from goodarms.decision.studies import combine_arm_tables, combine_verdicts, create_bound_studies, create_study
from goodarms.exceptions import InvalidArgumentError
from goodarms.problem import Problem
from goodarms.study.advice import ToleranceWarning
from goodarms.study.frames import MAX_REQUESTS
from goodarms.study.study import Study
from goodarms.study.verdict import Verdict
from goodarms.utils.option_syntax import format_option


def evaluate_table(
    table: Table, problem: Problem, missing_at_random: bool, batch_size: int, max_arms: int | None = None
) -> TableDecision:
    """Return the decision, with `batch_size` suggested measurements if it is undecided.

    `table` must have passed `check_batches`. With `max_arms`, the error bound also covers runs on this table after it
    has grown to that many arms. Raise DataError if a verdict on this table would have no guarantee.
    """
    check_preconditions(table, problem, missing_at_random)
    tested = problem if max_arms is None else reserve_delta(problem, len(table.arms), max_arms)
    studies = [create_study(tested, table, missing_at_random)]
    verdict, arm_table, notes = studies[0].verdict, studies[0].table(), []
    if table.rounding is not None:
        bound_studies = create_bound_studies(tested, table, missing_at_random, problem.null_means)
        studies += bound_studies
        written, verdict = verdict, combine_verdicts(verdict, *bound_studies)
        if problem.tolerance:  # the reported e-values are against the threshold itself
            bound_studies = create_bound_studies(tested, table, missing_at_random, (problem.threshold,) * 2)
        arm_table = combine_arm_tables(arm_table, *(study.table() for study in bound_studies))
        if (verdict.answer, verdict.good, verdict.bad) != (written.answer, written.good, written.bad):
            notes.append(
                "The verdict allows for rounding, by half the last digit of each mean or rate, and that leaves some "
                "arm unclassified. Give more digits or, if trailing zeros were dropped, the true step with "
                f"{format_option('precision')}."
            )
    check_pooled_means(table, verdict)
    blocks = table.blocks
    verdict = replace(verdict, problem=problem, measure=describe_measure(table), in_blocks=blocks is not None)
    # With `missing_at_random`, a block that has lost some of its results is not missing itself.
    missing = blocks.missing_result_counts if blocks and missing_at_random else table.missing
    next_arms, remaining, max_remaining = _plan_measurements(verdict, studies, batch_size)
    return TableDecision(
        answer=verdict.answer,
        arm=verdict.arm,
        good=verdict.good,
        bad=verdict.bad,
        statement=verdict.statement,
        caveats=describe_caveats(verdict, max_arms),
        problem=problem,
        table=arm_table.drop(columns="pending").assign(missing=missing),
        data_summary=describe_data(table, problem.rewards, int(missing.sum()), missing_at_random),
        block_count=blocks.block_count if blocks else None,
        control=blocks.control if blocks else None,
        next_arms=next_arms,
        remaining=remaining,
        most_remaining=max_remaining,
        notes=tuple(notes),
    )


def reserve_delta(problem: Problem, arm_count: int, max_arms: int) -> Problem:
    """Lower δ until every critical value for `arm_count` arms is at least that for `max_arms` arms.

    docs/table-proofs.md has the proof that the original δ then covers all runs.
    """
    option = format_option("max_arms", max_arms)
    if max_arms < arm_count:
        raise InvalidArgumentError(f"the table has {arm_count:,} arms, which is more than {option}")
    if problem.question.pools_arms:
        raise InvalidArgumentError(f"{option} cannot cover the pooled test; {format_unpooled_remedy()}")
    problem.validate_arm_count(arm_count)
    current, final = (problem.create_decision_rule(count) for count in (arm_count, max_arms))
    # The intervals' critical value is 2K/δ.
    log_factor = max(
        final.log_critical_value_good - current.log_critical_value_good,
        final.log_critical_value_bad - current.log_critical_value_bad,
        math.log(max_arms / arm_count),
    )
    return replace(problem, delta=problem.delta * math.exp(-log_factor))


def _plan_measurements(
    verdict: Verdict, studies: list[Study], batch_size: int
) -> tuple[tuple[Hashable, ...], float, float]:
    """Return the next arms, the estimated number of measurements still needed, and its upper bound."""
    if verdict.answer != "undecided":
        return (), 0.0, 0.0
    study = next((study for study in studies if study.verdict.answer == "undecided"), None)
    if study is None:  # only more digits can decide
        return (), math.inf, math.inf
    if batch_size > MAX_REQUESTS:
        option = format_option("batch_size")
        raise InvalidArgumentError(f"{option} must be at most {MAX_REQUESTS:,}, got {batch_size:,}")
    remaining = study.remaining()  # before the ask, whose pulls count as pending
    max_remaining = study.most_remaining() if len(studies) == 1 else math.inf
    with warnings.catch_warnings():
        # A bound study has the tolerance folded into its threshold, so it would advise setting one.
        if verdict.problem.tolerance:
            warnings.simplefilter("ignore", ToleranceWarning)
        return tuple(study.ask(batch_size)), remaining, max_remaining
