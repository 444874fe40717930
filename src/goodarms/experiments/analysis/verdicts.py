"""Combine the checks of a claim into a verdict, by the rule in docs/claims.md."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from goodarms.experiments.analysis.checks import Check
from goodarms.experiments.analysis.samples import FollowUpUnavailableError, Samples

SIGNIFICANCE_LEVEL = 0.05
LOOK_COUNT = 4  # the run's own trials and three follow-ups
LEVEL_PER_LOOK = SIGNIFICANCE_LEVEL / LOOK_COUNT
NO_DATA_MESSAGE = "This run has too few trials of these cells to say."

type ClaimVerdict = Literal["holds", "fails", "illustrated", "inconclusive"]
type SequentialTest = Callable[[int], Check]  # maps a look's index to the check on that look's trials


class ClaimResult(NamedTuple):
    """The columns of claims.csv that a run determines: `found` is one sentence, and `evidence` the method.

    `caveat` is a finding that changes how the verdict should be read. The report opens with it, and uses its first
    sentence as the heading.
    """

    verdict: ClaimVerdict
    found: str
    evidence: str
    caveat: str = ""


class Claim(NamedTuple):
    """A paper's statement, its section, the name of the related figure or table, and its evaluation function."""

    statement: str
    section: str
    exhibit: str
    evaluate: Callable[[Samples], ClaimResult]


def create_fixed_test(check: Check) -> SequentialTest:
    """Return a test that yields `check` at every look, without follow-up trials."""
    return lambda look: check


def _compute_verdict(checks: Sequence[Check], test_count: int) -> ClaimVerdict:
    """Return the verdict on the conjunction of `checks`, or `illustrated` if all pass but one of them cannot fail.

    Only `fails` is corrected for `test_count`, since a false `holds` requires the false check to pass.
    """
    if any(check.can_fail and check.p_against * test_count <= LEVEL_PER_LOOK for check in checks):
        return "fails"
    if not checks or not all(check.p_for <= LEVEL_PER_LOOK for check in checks):
        return "inconclusive"
    return "holds" if all(check.can_fail for check in checks) else "illustrated"


def _run_sequential_tests(tests: Sequence[SequentialTest]) -> list[Check]:
    """Run `tests` at look 0. While the claim is inconclusive, repeat the inconclusive ones at the next look."""
    checks = [test(0) for test in tests]
    if not all(check.has_data for check in checks):
        return checks  # more trials of the others could not make the claim hold
    for look in range(1, LOOK_COUNT):
        if _compute_verdict(checks, len(checks)) != "inconclusive":
            break
        for index, test in enumerate(tests):
            if checks[index].has_data and _compute_verdict([checks[index]], len(checks)) == "inconclusive":
                with suppress(FollowUpUnavailableError):
                    checks[index] = test(look)
    return checks


def evaluate_cell_checks(tests: Sequence[SequentialTest], template: str, method: str) -> ClaimResult:
    """Evaluate a claim about many cells, and report counts.

    `template` starts the sentence `found`, with {} for the number of confirmed checks. `method` says what is tested.
    """
    checks = _run_sequential_tests(tests)
    verdicts = [_compute_verdict([check], len(checks)) for check in checks]
    confirmed_count = verdicts.count("holds") + verdicts.count("illustrated")
    failed_count = verdicts.count("fails")
    untested_count = sum(not check.has_data for check in checks)
    evidence = f"Tested: {method}."
    if untested_count == len(checks):
        return ClaimResult("inconclusive", NO_DATA_MESSAGE, evidence)
    other_counts = {
        "contradicted": failed_count,
        "too close to call": len(checks) - confirmed_count - failed_count - untested_count,
        "without enough trials": untested_count,
    }
    sentence = template.format(
        f"all {confirmed_count}" if confirmed_count == len(checks) else f"{confirmed_count} of {len(checks)}"
    )
    if clauses := [f"{count} {outcome}" for outcome, count in other_counts.items() if count]:
        sentence += f", with {' and '.join(clauses)}"
    weakest = min(checks, key=lambda check: (not check.has_data, check.p_against, -check.p_for))
    evidence += f" The {'clearest exception' if failed_count else 'closest call'} is {weakest.label}."
    return ClaimResult(_compute_verdict(checks, len(checks)), f"{sentence}.", evidence)


def evaluate_checks(tests: Sequence[SequentialTest], method: str) -> ClaimResult:
    """Evaluate a claim of a few checks, whose labels become the clauses of `found`. `method` says what is tested."""
    checks = _run_sequential_tests(tests)
    clauses = dict.fromkeys(check.label for check in checks if check.has_data)
    found = f"{'; '.join(clauses)}." if clauses else NO_DATA_MESSAGE
    verdict = _compute_verdict(checks, len(checks))
    return ClaimResult(verdict, found[0].upper() + found[1:], f"Tested: {method}.")


def illustrate_claim(tests: Sequence[SequentialTest], method: str, reason: str) -> ClaimResult:
    """Evaluate `tests` as `evaluate_checks` does, for a claim that none of their outcomes would contradict.

    The verdict is `illustrated` or `inconclusive`. `reason` is a clause that explains why the check cannot fail.
    """

    def disable_failure(test: SequentialTest) -> SequentialTest:
        return lambda look: test(look)._replace(can_fail=False)

    result = evaluate_checks([disable_failure(test) for test in tests], method)
    return result._replace(evidence=f"{result.evidence} This check cannot fail, because {reason}.")
