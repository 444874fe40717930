"""The definition of an algorithm, whether it is built in, a paper's preset or a plug-in.

Declarations fail closed: a rule serves only the questions and reward models that it lists by name, so a new question
or model is served by nothing until a proof covers it.
"""

import zlib
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

from goodarms.engine.algorithm import CostModel, ResolvedAlgorithm
from goodarms.engine.protocol import SamplingRule, StoppingRule
from goodarms.problem import Problem
from goodarms.questions import QUESTIONS
from goodarms.rewards import MODELS

IDENTIFICATION_QUESTIONS = ("find_one", "find", "classify")
FIXED_THRESHOLD_QUESTIONS = ("at_least", *IDENTIFICATION_QUESTIONS)
KNOWN_SCALE_MODELS = ("bernoulli", "bounded", "gaussian")  # confidence radii and pooling need a known scale
INDEPENDENT_REWARD_MODELS = (*KNOWN_SCALE_MODELS, "normal")

PROVEN = "error ≤ δ"
MAY_HANG = "error ≤ δ; can run for ever when any arm sits on the threshold"

_FALLBACK_COLORS = ("#222255", "#225555", "#225522", "#666633", "#663333")
_FALLBACK_MARKERS = ("o", "s", "^", "v", "P", "X", "d")


class PlotStyle(NamedTuple):
    """How figures draw an algorithm. The colors are from Okabe and Ito's and Paul Tol's colorblind-safe palettes."""

    label: str
    color: str
    marker: str
    weight: float = 1.0  # scales the line width and the marker size, and raises the z-order


@dataclass(frozen=True)
class StoppingOption:
    """A stopping rule under the name by which users select it, and the problems for which its proof holds."""

    name: str
    rule: StoppingRule
    questions: tuple[str, ...]
    rewards: tuple[str, ...]
    supports_tolerance: bool = True


@dataclass(frozen=True)
class AlgorithmVariant:
    """A sampling rule with its stopping options, the default first, and the problems that it serves."""

    sampling_rule: SamplingRule
    stopping_options: tuple[StoppingOption, ...]
    cost: CostModel
    questions: tuple[str, ...]
    rewards: tuple[str, ...]


@dataclass(frozen=True)
class Algorithm:
    """A named algorithm: its variants, its source, its guarantee and its plot style."""

    name: str
    _: KW_ONLY
    variants: tuple[AlgorithmVariant, ...]
    source: str  # a citation
    guarantee: str
    style: PlotStyle

    def resolve_options(self, problem: Problem) -> dict[str, ResolvedAlgorithm]:
        """Return each way to run on `problem`, by the name of the stopping rule. The default is first."""
        return {
            option.name: ResolvedAlgorithm(
                self.name, option.name, variant.sampling_rule, option.rule, variant.cost
            )
            for variant, option in self._iterate_options(problem.question.name, problem.rewards.name)
            if option.supports_tolerance or not problem.tolerance
        }

    @property
    def is_preset(self) -> bool:
        """Whether it runs exactly as a paper ran it, and so takes no parameters."""
        return "/" in self.name

    @property
    def question_names(self) -> list[str]:
        """The questions that it serves under some reward model."""
        return [
            question for question in QUESTIONS if any(self._is_served(question, model) for model in MODELS)
        ]

    @property
    def reward_names(self) -> list[str]:
        """The reward models that it serves on some question."""
        return [model for model in MODELS if any(self._is_served(question, model) for question in QUESTIONS)]

    @property
    def stopping_names(self) -> list[str]:
        """Its stopping rules on any problem."""
        return list(
            dict.fromkeys(option.name for variant in self.variants for option in variant.stopping_options)
        )

    @property
    def parameter_names(self) -> list[str]:
        """The parameters that a user may set on any problem."""
        names = [
            name
            for variant in self.variants
            for rule in (variant.sampling_rule, *(option.rule for option in variant.stopping_options))
            for name in rule.tunable_parameters
        ]
        return [] if self.is_preset else list(dict.fromkeys(names))

    def _is_served(self, question: str, model: str) -> bool:
        return any(self._iterate_options(question, model))

    def _iterate_options(
        self, question: str, model: str
    ) -> Iterator[tuple[AlgorithmVariant, StoppingOption]]:
        for variant in self.variants:
            for option in variant.stopping_options:
                if all(question in part.questions and model in part.rewards for part in (variant, option)):
                    yield variant, option


def create_preset(
    base: Algorithm,
    stopping: StoppingOption,
    cost: CostModel | None = None,
    *,
    paper: str,
    question: str,
    rewards: str,
    source: str,
    guarantee: str,
    **parameters: object,
) -> Algorithm:
    """Define `base` as a paper ran it: its first sampling rule with these `parameters`, and one stopping rule."""
    first = base.variants[0]
    variant = AlgorithmVariant(
        first.sampling_rule.replace_parameters(**parameters),
        (replace(stopping, supports_tolerance=False),),
        cost or first.cost,
        (question,),
        (rewards,),
    )
    return replace(base, name=f"{paper}/{base.name}", variants=(variant,), source=source, guarantee=guarantee)


def create_fallback_style(name: str) -> PlotStyle:
    """Return a style that depends only on `name`, for an algorithm that defines none."""
    digest = zlib.crc32(name.encode())  # hash() differs between processes
    color, marker = (choices[digest % len(choices)] for choices in (_FALLBACK_COLORS, _FALLBACK_MARKERS))
    return PlotStyle(name, color, marker)
