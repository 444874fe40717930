"""What the engine runs: one sampling rule and one stopping rule, with their parameter values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from goodarms.engine.protocol import SamplingRule, StoppingRule
from goodarms.engine.stepping import Steps
from goodarms.exceptions import InvalidArgumentError
from goodarms.jit.fingerprints import Symbol, compute_fingerprint, compute_kernel_key

MAX_PULLS = 10**14  # the largest cap on a trial
_LOOP = Symbol("goodarms.engine.trials", "_compose_loop")
_RUNNER = Symbol("goodarms.engine.trials", "run_trials")
_PLUGIN_API = Symbol("goodarms.rules")


@dataclass(frozen=True, kw_only=True)
class CostModel:
    """Approximate costs that size the pipeline's jobs. No result depends on them."""

    u_per_pull: float  # u is the time of one normal draw
    u_per_arm: float = 0.0  # further time per pull, for each arm
    search_pulls: float = 4.0  # pulls of each arm, in units of 1 / d(the deciding arm's mean, ξ)


@dataclass(frozen=True)
class ResolvedAlgorithm:
    """The rules that an algorithm uses on one problem."""

    name: str
    stopping: str  # the name of the stopping rule
    sampling_rule: SamplingRule
    stopping_rule: StoppingRule
    cost: CostModel

    @property
    def steps(self) -> Steps:
        """The steps of both rules, except `init`."""
        sampling, stopping = self.sampling_rule, self.stopping_rule
        return Steps(sampling.update, sampling.select_arm, stopping.update, stopping.commit, stopping.decide)

    @property
    def functions(self) -> tuple[Callable, ...]:
        """Every function of both rules. Algorithms with equal functions can share a kernel."""
        return self.sampling_rule.init, self.stopping_rule.init, *self.steps

    @property
    def is_plugin(self) -> bool:
        """Whether either rule is a user's."""
        return bool(self.sampling_rule.plugin_digest or self.stopping_rule.plugin_digest)

    @property
    def is_order_invariant(self) -> bool:
        """Whether the states of both rules depend only on the arms' summaries."""
        return not (self.sampling_rule.is_generator or self.stopping_rule.is_generator)

    @property
    def tunable_parameters(self) -> list[str]:
        """The parameters of either rule that a user may set."""
        return list(self.sampling_rule.tunable_parameters | self.stopping_rule.tunable_parameters)

    @property
    def shares_sample_paths(self) -> bool:
        """Whether a trial at a smaller δ is a continuation of the same trial at a larger δ."""
        return self.sampling_rule.shares_sample_paths and self.stopping_rule.shares_sample_paths

    def replace_parameters(self, values: Mapping[str, object]) -> Self:
        """Return this algorithm with other parameter values. A parameter of both rules is set in both."""
        for name in values.keys() - self.tunable_parameters:
            raise InvalidArgumentError(
                f"{self.name} has no parameter {name!r} here; it has {', '.join(self.tunable_parameters) or 'none'}"
            )
        rules = {
            field: rule.replace_parameters(
                **{key: values[key] for key in values if key in rule.tunable_parameters}
            )
            for field, rule in (("sampling_rule", self.sampling_rule), ("stopping_rule", self.stopping_rule))
        }
        return replace(self, **rules)  # type: ignore[arg-type]

    @cached_property
    def kernel_key(self) -> str:
        """The cache key of the compiled loop. It depends on the rules' source, but not on their parameter values."""
        rules = self.sampling_rule, self.stopping_rule
        symbols = [_PLUGIN_API if rule.plugin_digest else Symbol.from_function(rule.init) for rule in rules]
        symbols += [*map(Symbol.from_function, self.functions[2:]), _LOOP]
        return compute_kernel_key(symbols, [rule.plugin_digest for rule in rules], self.shares_sample_paths)

    @cached_property
    def fingerprint(self) -> str:
        """The cache key of the trials. It also covers the parameter values, and the code that sets up and scores."""
        parameters = self.sampling_rule.parameters, self.stopping_rule.parameters
        return compute_fingerprint([_RUNNER], self.kernel_key, parameters)
