"""What a study has decided."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from goodarms.problem import Problem
from goodarms.rewards.messages import describe_caveat
from goodarms.study.messages import VerdictWording, describe_assumptions


@dataclass(frozen=True)
class Verdict:
    """A study's answer. Its `str` is a sentence, followed by the assumptions.

    The answer, `good` and `bad` are all correct with probability at least 1 − δ. That does not cover the intervals
    of `Study.table`, which have a δ of their own.

    Attributes
    ----------
    answer : {"positive", "negative", "undecided"}
    arm : hashable or None
        If a positive answer identifies arms, the first of them, or that with the largest e-value.
    good, bad : tuple
        The names of the arms that are classified so far.
    awaits_pending : bool
        Whether an answer is withheld only because asks are pending.
    """

    answer: str
    arm: Hashable | None
    problem: Problem = field(repr=False)
    arm_count: int = field(repr=False)
    good: tuple[Hashable, ...] = ()
    bad: tuple[Hashable, ...] = ()
    too_few_results: bool = field(default=False, repr=False)  # an answer is withheld until σ can be tested
    measure: str = field(
        default="", repr=False
    )  # what an arm's mean is of, if more is known than the model says
    in_blocks: bool = field(default=False, repr=False)  # whether each observation is a block's mean
    awaits_pending: bool = field(default=False, repr=False)

    def __str__(self) -> str:
        if self.answer == "undecided" and not (self.good or self.bad):
            return self.statement
        return f"{self.statement} {self.caveats} {describe_caveat(self.problem.rewards)}".strip()

    @property
    def caveats(self) -> str:
        """The assumptions of the guarantee that the data cannot confirm."""
        return describe_assumptions(self.problem, self.in_blocks)

    @property
    def statement(self) -> str:
        """What is proved, in a sentence or two."""
        wording = VerdictWording(self.problem, self.arm_count, self.measure)
        if self.answer == "undecided":
            return wording.describe_undecided(self.good, self.bad, self.too_few_results, self.awaits_pending)
        return wording.describe_answer(self.answer == "positive", self.arm, self.good, self.bad)
