"""The problem specification: a question, a threshold, an error probability and a reward model."""

import reprlib
from dataclasses import dataclass, field
from typing import Literal

from goodarms.exceptions import InvalidArgumentError
from goodarms.questions import QUESTIONS, AtLeast, FindOne, Question
from goodarms.questions.decision_rule import DecisionRule
from goodarms.rewards import MODELS, Bernoulli, Bounded, Gaussian, RewardModel
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.validation import convert_float_field

# Pickles of format 1 import their question and reward model from this module.
__all__ = ["AtLeast", "Bernoulli", "Bounded", "FindOne", "Gaussian", "Problem"]

MAX_ARMS = 1_000_000
MIN_DELTA = 1e-100  # keeps K/δ far from overflow
MIN_TOLERANCE = 1e-6  # in units of σ; a smaller one needs more pulls than any trial may have


@dataclass(frozen=True)
class Problem:
    """A question about which arms are good, to be answered with an error probability of at most `delta`.

    Parameters
    ----------
    question : AtLeast, FindOne, Find or Classify
        What to decide about the good arms.
    threshold : float
        The mean ξ, in the rewards' units, from which an arm is good.
    delta : float, default 0.05
        The largest probability of a wrong answer, from 1e-100 to below 1.
    rewards : Bernoulli, Bounded or Gaussian
        The assumption about the rewards. There is no default, since a wrong one voids the guarantee.
    good : {"above", "below"}, default "above"
        Whether a good arm's mean is at least or at most `threshold`.
    tolerance : float, default 0
        An arm within this distance of `threshold` may get either label, so a study ends however small its gaps are.

    Raises
    ------
    InvalidArgumentError
        If an argument is invalid. That includes subclasses of the questions and models, which no proof covers.

    Examples
    --------
    >>> import goodarms as ga
    >>> problem = ga.Problem(ga.Classify(), 10, rewards=ga.Gaussian(2), good="below", tolerance=0.5)
    >>> problem.null_means
    (10.5, 9.5)
    """

    question: Question
    threshold: float
    delta: float = 0.05
    rewards: RewardModel = field(kw_only=True)
    good: Literal["above", "below"] = field(default="above", kw_only=True)
    tolerance: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        if type(self.question) not in QUESTIONS.values():
            raise InvalidArgumentError(
                "question must be AtLeast(L), FindOne(), Find(L) or Classify(), and not a subclass, "
                f"got {self.question!r}"
            )
        if type(self.rewards) not in MODELS.values():
            raise InvalidArgumentError(
                "rewards must be Bernoulli(), Bounded(low, high), Gaussian() or Gaussian(sigma), and not a "
                f"subclass, got {self.rewards!r}"
            )
        if self.good not in ("above", "below"):
            raise InvalidArgumentError(f"good must be 'above' or 'below', got {self.good!r}")
        convert_float_field(self, "threshold")
        convert_float_field(self, "delta")
        if not 0 < self.delta < 1:
            raise InvalidArgumentError(f"delta must lie strictly between 0 and 1, got {self.delta:g}")
        if self.delta < MIN_DELTA:
            raise InvalidArgumentError(f"delta must be at least {MIN_DELTA:g}, got {self.delta:g}")
        self.rewards.validate_threshold(self.threshold, "threshold")
        convert_float_field(self, "tolerance")
        if self.tolerance < 0:
            raise InvalidArgumentError(f"tolerance must be at least 0, got {self.tolerance:g}")
        for null_mean in self.null_means:
            self.rewards.validate_threshold(null_mean, "threshold±tolerance")
        min_tolerance = MIN_TOLERANCE * self.rewards.standard_sigma * self.rewards.has_known_scale
        if self.tolerance and self.standard_tolerance < min_tolerance:
            raise InvalidArgumentError(
                f"tolerance must be 0 or at least {min_tolerance * self.rewards.unit:g} (1e-6 × sigma), "
                f"got {self.tolerance:g}"
            )

    @property
    def null_means(self) -> tuple[float, float]:
        """ξ ∓ the tolerance: the worst mean that may be labeled good, and the mean from which an arm must be."""
        offset = self.tolerance if self.good == "above" else -self.tolerance
        return self.threshold - offset, self.threshold + offset

    @property
    def standard_threshold(self) -> float:
        """The threshold on the standard scale."""
        return self.standardize(self.threshold)

    @property
    def standard_tolerance(self) -> float:
        """The tolerance on the standard scale."""
        return self.standardize(self.null_means[1]) - self.standard_threshold

    def standardize[Values: (float, Floats)](self, values: Values) -> Values:
        """Map rewards or means to the standard scale, on which every rule works and higher is better."""
        return self.rewards.standardize(values, self.threshold, self.good == "above")

    def unstandardize(self, values: Floats) -> Floats:
        """Invert `standardize`."""
        return self.rewards.unstandardize(values, self.threshold, self.good == "above")

    def is_good(self, means: Floats) -> Flags:
        """Return whether each of `means`, in the user's units, is that of a good arm."""
        return means >= self.threshold if self.good == "above" else means <= self.threshold

    def compute_correct_labels(self, means: Floats) -> tuple[Flags, Flags]:
        """Return whether each arm may be labeled good, and whether bad. Within the tolerance, both hold."""
        sign, (lenient_mean, strict_mean) = 1 if self.good == "above" else -1, self.null_means
        return sign * means >= sign * lenient_mean, sign * means < sign * strict_mean

    def create_decision_rule(self, arm_count: int) -> DecisionRule:
        """Return the question's decision rule for `arm_count` arms. With a tolerance, a bad label is final."""
        rule = self.question.create_decision_rule(arm_count, self.delta)
        return rule._replace(is_bad_final=True) if self.tolerance else rule

    def validate_arm_count(self, arm_count: int) -> None:
        """Raise InvalidArgumentError if the question is undefined for `arm_count` arms."""
        if arm_count < 1:
            raise InvalidArgumentError("there must be at least one arm")
        if arm_count < self.question.L:
            raise InvalidArgumentError(
                f"L = {self.question.L} is more than the number of arms, K = {arm_count}"
            )


def validate_problem(problem: object) -> None:
    """Raise InvalidArgumentError unless `problem` is exactly a Problem."""
    if type(problem) is not Problem:
        raise InvalidArgumentError(f"problem must be a goodarms.Problem, got {reprlib.repr(problem)}")
