"""The protocol of sampling rules and stopping rules: `init` creates an explicit state, and steps act on it.

Simulations, studies and the plug-in check all call these steps, compiled or as plain Python. A rule comes in one of
two forms:

- An order-invariant rule, such as Scout, implements the steps. Its state is a function of the arms' summaries, so a
  study can give it results in batches and in any order.
- A published rule or a plug-in is a generator that reads like its pseudocode. `from_generator` adapts it.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Concatenate, Self

from goodarms.engine.generator_adapter import Checks, Pulls, resume_sampling, resume_stopping, skip_update
from goodarms.engine.parameters import FIXED, ParameterRange, ParameterValue, convert_parameter
from goodarms.engine.state import Run
from goodarms.exceptions import InvalidArgumentError
from goodarms.inference.summary import ArmSummary


@dataclass(frozen=True)
class Rule[State]:
    """The part that sampling rules and stopping rules share."""

    # The arguments after `run` are the rule's parameters, each with a default. They reach a kernel at run time, so
    # changing a value compiles nothing.
    init: Callable[Concatenate[Run, ...], State]
    update: Callable[[Run, State, ArmSummary], None]  # called when an arm's summary has changed
    _: KW_ONLY
    overrides: Mapping[str, ParameterValue] = frozendict()  # the parameters that are not at their defaults
    # Whether one sample path can serve several δ. A sampling rule must not read δ. A stopping rule must never answer
    # sooner for a smaller δ, and must be able to start at the pull where it answered for a larger one; it may not
    # eliminate arms, draw random numbers or allocate. Neither may read the critical values, which are the first δ's.
    shares_sample_paths: bool = False
    plugin_digest: str | None = None  # the digest of a plug-in's source

    @property
    def is_generator(self) -> bool:
        """Whether the rule is an adapted generator, which needs each reward before it selects the next arm."""
        return inspect.isgeneratorfunction(self.init)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The value of each parameter, in the order of `init`'s signature."""
        return {parameter.name: parameter.default for parameter in self._signature} | dict(self.overrides)

    @property
    def arguments(self) -> tuple[ParameterValue, ...]:
        """The arguments of `init` after `run`."""
        return tuple(self.parameters.values())

    @property
    def tunable_parameters(self) -> dict[str, ParameterRange | None]:
        """The range of each parameter that a user may set, which is all but those annotated with FIXED."""
        if self.plugin_digest:
            return dict.fromkeys(self.parameters)
        metadata = {p.name: getattr(p.annotation, "__metadata__", [None])[0] for p in self._signature}
        return {name: limits for name, limits in metadata.items() if limits is not FIXED}

    def replace_parameters(self, **values: object) -> Self:
        """Return this rule with other parameter values, each converted to the type of its default."""
        for name in values.keys() - self.parameters.keys():
            raise InvalidArgumentError(
                f"{self.init.__name__} has no parameter {name!r}; it has {', '.join(self.parameters) or 'none'}"
            )
        converted = {
            name: convert_parameter(name, self.parameters[name], value, self.tunable_parameters.get(name))
            for name, value in values.items()
        }
        return replace(self, overrides=frozendict(self.overrides, **converted))

    @property
    def _signature(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.init).parameters.values())[1:]


@dataclass(frozen=True)
class SamplingRule[State](Rule[State]):
    """Selects the arms to pull."""

    select_arm: Callable[[Run, State], int]

    @staticmethod
    def from_generator(
        generator: Callable[Concatenate[Run, ...], Pulls], **options: Any
    ) -> SamplingRule[Pulls]:
        """Adapt a generator that yields the arms to pull."""
        return SamplingRule(generator, skip_update, resume_sampling, **options)


@dataclass(frozen=True)
class StoppingRule[State](Rule[State]):
    """Classifies arms, and decides when to answer."""

    # Returns the answer that the updates so far prove, or UNDECIDED. It is also called once before the first pull.
    decide: Callable[[Run, State], int]
    # Makes the last update irreversible, by identifying or eliminating its arm. A study does not call it on an
    # order-invariant rule, since there a label stays open until the verdict is read.
    commit: Callable[[Run, State, ArmSummary], None] = skip_update  # type: ignore[assignment]

    @staticmethod
    def from_generator(
        generator: Callable[Concatenate[Run, ...], Checks], **options: Any
    ) -> StoppingRule[Checks]:
        """Adapt a generator that yields to wait for each pull, and answers through `engine.answers`."""
        return StoppingRule(generator, skip_update, resume_stopping, **options)
