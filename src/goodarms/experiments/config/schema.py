"""The models of the whole config and of an experiment."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Discriminator,
    Field,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from goodarms.experiments.config.field_types import (
    MAX_TRIALS,
    NUMBER,
    ONE_OR_MORE,
    Name,
    Number,
    Positive,
    Probability,
    PullCount,
    Section,
    Seed,
    Text,
    TrialCount,
    accept_any_spelling,
    normalize_spelling,
)
from goodarms.experiments.config.key_groups import KeyGroup
from goodarms.experiments.config.problem_keys import QuestionKeys, QuestionWithL, RewardKeys
from goodarms.experiments.config.sources import (
    FamilySource,
    GroupsSource,
    MeansSource,
    RandomSource,
    Source,
    TaggedSource,
)
from goodarms.methods.algorithm_spec import AlgorithmSpec, normalize_entry, parse_algorithm_specs
from goodarms.methods.registry import load_named_algorithms

SEARCH_PULLS_PER_ARM = 10
# The fields of Experiment whose keys are not nested in the YAML.
KEY_GROUPS = {
    "question_keys": KeyGroup(QuestionKeys),
    "reward_keys": KeyGroup(RewardKeys),
    "source": KeyGroup(Source),
}


def _validate_file_name(path: str) -> str:
    name = Path(path).name
    if name.startswith(tuple("=+-@")) or not name.isprintable():
        raise ValueError(f"rename the file {name!r}: a spreadsheet would not show that name as text")
    return path


def _validate_results_path(path: str) -> str:
    if not path or re.search(r"[{}]|<[a-z][a-z0-9_]*>", path):
        raise ValueError(f"expected a path without braces or a <word>, which Snakemake expands, got {path!r}")
    return path


_ALGORITHMS = load_named_algorithms()
_STOPPING_NAMES = {name for algorithm in _ALGORITHMS.values() for name in algorithm.stopping_names}
AlgorithmName = Annotated[str, accept_any_spelling(*_ALGORITHMS), AfterValidator(_validate_file_name)]
StoppingName = Annotated[str, accept_any_spelling(*_STOPPING_NAMES)]


class AlgorithmEntry(Section):
    """An entry of `algorithms` is a name, or a mapping with these keys."""

    name: AlgorithmName = Field(
        description="A name that `goodarms algorithms` lists, or the path of a Python file."
    )
    stopping: StoppingName | None = Field(
        None, description="A stopping rule in place of the algorithm's own."
    )
    params: dict[str, Any] | None = Field(
        None,
        description="Values for its parameters, as in `{beta: 0.3}`. A list is a sweep, and several lists give "
        'every combination. They may also follow the name, in quotation marks: `"tas[tracking=d]"`.',
    )
    label: Text | None = Field(
        None, description="Its name in tables and figures. `{beta}` in it stands for that parameter's value."
    )
    trials: TrialCount | None = Field(None, description="Trials per cell, in place of the experiment's.")
    max_pulls_over_bound: Positive | None = Field(
        None,
        description=f"Lowers the cap to this number times (the lower bound + {SEARCH_PULLS_PER_ARM}·K). "
        "The second term covers the search among the arms, which the bound omits.",
    )

    @model_validator(mode="before")
    @classmethod
    def _parse_name(cls, value: Any) -> Any:
        """Accept a bare name, and move the parameters and the stopping rule in a name to their own keys."""
        keys = {"name": value} if isinstance(value, str) else value
        if not isinstance(keys, dict) or not isinstance(name := keys.get("name"), str):
            return value
        parsed = normalize_entry(
            {"name": name, "params": keys.get("params"), "stopping": keys.get("stopping"), "label": None}
        )
        if keys.get("label") is not None and parsed["label"] is not None:
            raise ValueError(f"label is given twice for {name}")
        return keys | {key: parsed[key] for key in parsed if parsed[key]}

    def expand_sweep(self) -> list[AlgorithmSpec]:
        """Return one spec for each combination of the values in `params`."""
        return parse_algorithm_specs(self.model_dump(include={"name", "params", "stopping", "label"}))


class FigureKeys(Section):
    """`figure` configures the plot of one of your own experiments. The default of each key depends on the grid."""

    x: str | None = Field(
        None,
        description="The axis: `K`, `L`, `M`, `delta`, `budget`, `family`, `lower_bound`, or a parameter's name.",
    )
    panels: Annotated[list[str], *ONE_OR_MORE] | None = Field(
        None,
        description="What gets a panel for each value: one or a list of the same. Whatever else varies gets curves.",
    )
    y: Annotated[Literal["pulls", "error"], accept_any_spelling("pulls", "error")] | None = Field(
        None,
        description="`pulls`, or the `error` rate of the answer or best guess, which is the default with several caps.",
    )
    width: Annotated[float, Field(ge=2, le=20), NUMBER] | None = Field(
        None, description="In inches. By default 3.4, a journal's column, for one panel, and 7 for more."
    )


class Omission(Section):
    """An entry of `omit` excludes one algorithm on one family."""

    algorithm: AlgorithmName = Field(description="A name in the experiment's `algorithms`.")
    family: str = Field(description="One of the experiment's families, or a name in its `means`.")


class Experiment(Section):
    """Every algorithm runs on every combination of instance, `L`, `delta` and `max_pulls`. Each such run is a cell."""

    question_keys: Annotated[QuestionKeys, Discriminator("question")]
    threshold: Number | None = Field(
        None, description="The mean from which an arm is good. Needed, except with `random`."
    )
    good: Annotated[Literal["above", "below"], accept_any_spelling("above", "below")] = Field(
        "above", description="`above` or `below` the threshold. An arm exactly on it is good."
    )
    delta: Annotated[list[Probability], *ONE_OR_MORE] = Field(
        [0.05], description="The error level δ: one value or a list."
    )
    tolerance: Number = Field(
        0, description="An arm within this distance of the threshold may be classified as good or bad."
    )
    reward_keys: Annotated[RewardKeys, Discriminator("rewards")] | None
    source: TaggedSource
    algorithms: Annotated[list[AlgorithmEntry], *ONE_OR_MORE] = Field(description="One or a list.")
    every_stop: bool = Field(
        False,
        description="Run each algorithm that has no `stopping` with every stopping rule that it supports.",
    )
    omit: list[Omission] = Field([], description="Cells to exclude.")
    trials: TrialCount = Field(100, description=f"Trials per cell, at most {MAX_TRIALS:,}.")
    max_pulls: Annotated[list[PullCount], *ONE_OR_MORE] = Field(
        [10**8],
        description="A trial that reaches this cap ends `undecided`, with a best guess. A list gives a cell for each "
        "`budget`, to show the error against it.",
    )
    max_pulls_per_arm: PullCount | None = Field(None, description="Lowers the cap to this number times K.")
    shuffle: bool = Field(True, description="Put the arms in a new random order in each trial.")
    baseline: str | None = Field(
        None,
        description="The algorithm, as the tables name it, to compare the others with. Scout, or else the first.",
    )
    figure: FigureKeys | None = Field(None, description="How to plot the experiment.")

    @model_validator(mode="before")
    @classmethod
    def _nest_key_groups(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if reserved_keys := value.keys() & KEY_GROUPS.keys():
            raise ValueError(f"unknown key {min(reserved_keys)}")
        keys = dict(value)
        nested = {name: group.pop_keys(keys) for name, group in KEY_GROUPS.items()}
        return keys | nested | {"reward_keys": nested["reward_keys"] or None}

    @model_serializer(mode="wrap")
    def _flatten_key_groups(self, serialize: Any) -> dict[str, Any]:
        keys = serialize(self)
        groups = [keys.pop(name, None) or {} for name in KEY_GROUPS]
        return {key: value for group in groups for key, value in group.items()} | keys

    @field_validator("omit")
    @classmethod
    def _normalize_omitted_families(cls, omissions: list[Omission], info: ValidationInfo) -> list[Omission]:
        names = source.family if isinstance(source := info.data.get("source"), FamilySource) else ()
        return [
            omission.model_copy(update={"family": normalize_spelling(names, omission.family)})
            for omission in omissions
        ]

    @model_validator(mode="after")
    def _validate_key_combination(self) -> Self:
        L = self.question_keys.L if isinstance(self.question_keys, QuestionWithL) else None
        values = {"L": L, "threshold": self.threshold, "rewards": self.reward_keys}
        if isinstance(self.source, RandomSource):
            conflicts = [key for key, value in values.items() if value is not None]
            defaults = {key: Experiment.model_fields[key].default for key in ("good", "delta", "tolerance")}
            conflicts += [key for key, default in defaults.items() if getattr(self, key) != default]
            if conflicts:
                raise ValueError(f"{conflicts[0]} is not valid with random, which sets it for each instance")
        elif isinstance(self.question_keys, QuestionWithL) and L is None:
            raise ValueError(f"L is missing; {KEY_GROUPS['question_keys'].describe_owner('L')} needs it")
        elif missing := [key for key in ("threshold", "rewards") if values[key] is None]:
            raise ValueError(f"{missing[0]} is missing; an experiment that is not random needs it")
        for omission in self.omit:
            if omission.algorithm not in [entry.name for entry in self.algorithms]:
                raise ValueError(f"omit names {omission.algorithm}, which is not among the algorithms")
            if omission.family not in _list_instance_names(self.source):
                raise ValueError(f"omit names {omission.family}, which is not among the families")
        return self


def _list_instance_names(source: Source) -> Iterable[str]:
    match source:
        case FamilySource(family=names) | MeansSource(means=names) | GroupsSource(arms=names):
            return names
    return ()


class Config(Section):
    """`--config KEY=VALUE` sets any of these for one run."""

    experiments: dict[Name, Experiment | None] = Field(
        description="Experiments by name. `null` in place of one excludes it."
    )
    only: Annotated[list[str], *ONE_OR_MORE] | None = Field(
        None,
        description="Run just these experiments: one name or a list. `*` matches any text. "
        "By default, your own experiments if there are any, and otherwise all.",
    )
    seed: Seed = Field(0, description="Determines every trial's random stream.")
    draw_seed: Seed = Field(0, description="Determines the instances of `random` experiments.")
    trial_fraction: Annotated[float, Field(gt=0, le=1), NUMBER] = Field(
        1.0,
        description="Run this fraction of each cell's trials, but at least two. Below 1, the run is reduced.",
    )
    results: Annotated[str, AfterValidator(_validate_results_path)] = Field(
        "results", description="The directory for all outputs."
    )
    shard_seconds: Annotated[float, Field(gt=0), NUMBER] = Field(
        25.0, description="The target CPU time of one simulation job. It changes no result."
    )
    author: Annotated[str, Field(min_length=1)] | None = Field(
        None, description="Your name, as the results' author in the RO-Crate. It changes no result."
    )
    license: Annotated[str, Field(min_length=1)] | None = Field(
        None,
        description="The results' licence in the RO-Crate: a URL, or its terms in words. It changes no result.",
    )

    @property
    def results_directory(self) -> Path:
        """The path `results`, with `~` expanded."""
        return Path(self.results).expanduser()

    @property
    def selected_experiments(self) -> dict[str, Experiment]:
        """The experiments that match `only`."""
        return {
            name: experiment
            for name, experiment in self.experiments.items()
            if experiment and any(fnmatchcase(name, pattern) for pattern in self.only or ["*"])
        }

    def count_trials(self, experiment: Experiment, entry: AlgorithmEntry) -> int:
        """Return the trial count of each cell of `entry` in `experiment`."""
        full_count = entry.trials or experiment.trials
        # A standard deviation needs two trials.
        return max(round(full_count * self.trial_fraction), min(full_count, 2))
