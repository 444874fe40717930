"""The config keys for an experiment's question and reward model, with one section per set of keys."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from goodarms.experiments.config.field_types import ONE_OR_MORE, Count, Number, Positive, Section
from goodarms.problem_options import create_question
from goodarms.questions import QUESTIONS, Question

_WITH_L = tuple(name for name, question_class in QUESTIONS.items() if question_class.accepts_L())
_WITHOUT_L = tuple(name for name in QUESTIONS if name not in _WITH_L)


class QuestionWithoutL(Section):
    """A question that takes no further key."""

    question: Literal[_WITHOUT_L] = Field(  # type: ignore[valid-type]
        description=" ".join(
            f"`{name}`: {str(question_class.__doc__).splitlines()[0]}"
            for name, question_class in QUESTIONS.items()
        )
    )

    def create_questions(self) -> list[Question]:
        """Return the question, as a list of one."""
        return [create_question(self.question)]


class QuestionWithL(Section):
    """A question about a number of good arms."""

    question: Literal[_WITH_L]  # type: ignore[valid-type]
    L: Annotated[list[Count], *ONE_OR_MORE] | None = Field(
        None, description=f"One value or a list. Needed by {' and '.join(f'`{name}`' for name in _WITH_L)}."
    )

    def create_questions(self) -> list[Question]:
        """Return one question per value of `L`."""
        return [create_question(self.question, L) for L in self.L or ()]


class BernoulliKeys(Section):
    """Rewards of 0 and 1."""

    rewards: Literal["bernoulli"] = Field(
        description="`bernoulli`, `gaussian` or `bounded`. Needed, except with `random`."
    )


class GaussianKeys(Section):
    """Normal rewards, whose sd is known or unknown to the algorithms."""

    rewards: Literal["gaussian"]
    sigma: Number | None = Field(
        None, description="For `gaussian` rewards: the σ that the algorithms are told."
    )
    sd: Annotated[list[Positive], *ONE_OR_MORE] | None = Field(
        None,
        description="In place of `sigma`: the true sd around the means, which the algorithms must learn. One value, or "
        "one per arm. Observations have their own, and need neither key. The tables call these rewards `normal`.",
    )

    @model_validator(mode="after")
    def _validate_sigma_or_sd(self) -> GaussianKeys:
        if self.sigma is not None and self.sd is not None:
            raise ValueError("give sigma if the algorithms know the sd, or sd if they do not, but not both")
        return self


class BoundedKeys(Section):
    """Rewards in a range."""

    rewards: Literal["bounded"]
    bounds: tuple[Number, Number] = Field(description="`[low, high]`. For `bounded` rewards, which need it.")


QuestionKeys = QuestionWithoutL | QuestionWithL
RewardKeys = BernoulliKeys | GaussianKeys | BoundedKeys
