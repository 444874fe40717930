"""The sentences of a verdict. They are apart from the questions so that no cache key covers them."""

from collections.abc import Hashable, Sequence
from decimal import Context, Decimal

from goodarms.problem import Problem
from goodarms.questions import AtLeast, Classify, Find, FindOne
from goodarms.rewards.messages import describe_estimand

_MAX_LISTED_ARMS = 20

type Names = Sequence[Hashable]


class VerdictWording:
    """Describes the verdicts on one problem."""

    def __init__(self, problem: Problem, arm_count: int, measure: str) -> None:
        self._problem, self._arm_count = problem, arm_count
        side = "at least" if problem.good == "above" else "at most"
        # What is asked, what a good arm is proved to have, and what a bad arm is proved not to have, such as
        # "a mean of at least 0.5". They differ only under a tolerance.
        self._asked, self._good_has, self._bad_lacks = (
            f"a {measure or describe_estimand(problem.rewards)} of {side} {mean:.15g}"
            for mean in (problem.threshold, *problem.null_means)
        )

    def describe_answer(self, is_positive: bool, arm: Hashable, good: Names, bad: Names) -> str:
        """State a final answer. `arm` is the first identified arm."""
        match self._problem.question:
            case AtLeast() if is_positive:
                claim = f"{self._describe_enough(self._good_has)}. This test does not say which"
            case FindOne() if is_positive:
                claim = f"arm {arm!r} has {self._good_has}. It need not be the best arm"
            case Find() if is_positive:
                claim = f"{self._describe_labels(good, ())}. They need not be the best arms"
            case Classify() if is_positive:
                claim = self._describe_labels(good, bad)
            case Find() if good or bad:
                claim = f"{self._describe_too_few()}; {self._describe_labels(good, bad)}"
            case _:
                assert not is_positive
                claim = self._describe_too_few()
        return self._format_claim(claim)

    def describe_undecided(self, good: Names, bad: Names, too_few_results: bool, awaits_pending: bool) -> str:
        """State what is still open, and the labels so far."""
        reason = "the data do not yet show"
        if too_few_results:
            reason = "there are too few results to check sigma, which must come before saying"
        elif awaits_pending:
            reason = "every pending ask must be told or cancelled before the data can show"
        topic = f"whether {self._describe_enough(self._asked)}"
        if isinstance(self._problem.question, Classify):
            topic = f"which of the {self._arm_count} arms have {self._asked}"
        labels = f" {self._format_claim(self._describe_labels(good, bad))}" if good or bad else ""
        return f"Undecided: {reason} {topic}.{labels}"

    def _format_claim(self, claim: str) -> str:
        problem, context = self._problem, Context(prec=200)
        percent = context.subtract(100, 100 * Decimal(repr(problem.delta))).normalize(context)
        confidence = f"With {percent:f}% confidence"
        if problem.delta < 1e-6:
            confidence = f"With an error probability of at most {problem.delta:g}"
        tolerance = (
            f" The threshold is {problem.threshold:.15g}, with a tolerance of {problem.tolerance:.15g}."
        )
        return f"{confidence}, {claim}.{tolerance if problem.tolerance else ''}"

    def _describe_enough(self, mean: str) -> str:
        L = self._problem.question.L
        return f"at least {L} of the {self._arm_count} arms {'has' if L == 1 else 'have'} {mean}"

    def _describe_too_few(self) -> str:
        if (L := self._problem.question.L) == 1:
            return f"none of the {self._arm_count} arms has {self._bad_lacks}"
        return f"fewer than {L} of the {self._arm_count} arms have {self._bad_lacks}"

    def _describe_labels(self, good: Names, bad: Names) -> str:
        clauses = []
        if good:
            clauses.append(
                f"{_format_arms(good)} {'has' if len(good) == 1 else 'each have'} {self._good_has}"
            )
        if bad:
            clause = f"{_format_arms(bad)} {'does' if len(bad) == 1 else 'do'} not"
            is_implied = good and self._good_has == self._bad_lacks
            clauses.append(clause if is_implied else f"{clause} have {self._bad_lacks}")
        return ", and ".join(clauses)


def describe_assumptions(problem: Problem, in_blocks: bool) -> str:
    """State the assumptions of the guarantee that the data cannot confirm."""
    pools_arms = problem.question.pools_arms
    scope = "within or across arms" if pools_arms else "within an arm"
    units = "blocks" if in_blocks else f"observations (no shared site, batch or year {scope})"
    shared_items = (
        " Where arms share an item or site, one arm's result there must not decide which others get it."
    )
    return (
        f"This assumes independent {units}, and that the question, the threshold, the confidence and "
        f"the list of all arms screened or planned were fixed before the data.{'' if pools_arms else shared_items}"
    )


def _format_arms(names: Names) -> str:
    items = [repr(name) for name in names[:_MAX_LISTED_ARMS]]
    if len(names) > _MAX_LISTED_ARMS:
        items.append(f"{len(names) - _MAX_LISTED_ARMS:,} more")
    return f"arm {items[0]}" if len(items) == 1 else f"arms {', '.join(items[:-1])} and {items[-1]}"
