"""The keys that define an experiment's arms, with one section for each kind of source."""

from dataclasses import fields
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, create_model, model_validator

from goodarms.data.options import TableOptions
from goodarms.experiments.config.field_types import (
    NUMBER,
    ONE_OR_MORE,
    Count,
    CountOrZero,
    Name,
    Number,
    Positive,
    Probability,
    Section,
    Text,
    TextList,
    accept_any_spelling,
)
from goodarms.experiments.suite_registry import get_families

NORMAL_QUANTILE_COUNT = 4001
_FAMILIES_WITH_M = [name for name, family in get_families().items() if family.takes_M]

FamilyName: Any = Annotated[Literal[tuple(get_families())], accept_any_spelling(*get_families())]


def _add_default_name(means: Any) -> Any:
    return means if isinstance(means, dict) else {"explicit": means}


_NAMED_INSTANCES = (Field(min_length=1), BeforeValidator(_add_default_name))


class ArmGroup(Section):
    """An instance under `arms` is a list of groups of equal arms. A group has `mean`, `values` or `normal`."""

    count: Count = Field(1, description="How many arms.")
    mean: Number | None = Field(None, description="Their mean. Then every group of the instance needs one.")
    values: Annotated[list[Number], *ONE_OR_MORE] | None = Field(
        None, description="Observations to resample. A single value makes a constant arm."
    )
    repeats: list[Count] | None = Field(None, description="How often each of `values` was observed.")
    normal: tuple[Number, Positive] | None = Field(
        None,
        description=f"`[mean, sd]`: resample {NORMAL_QUANTILE_COUNT:,} evenly spaced quantiles of this distribution.",
    )

    @model_validator(mode="after")
    def _validate_distribution(self) -> Self:
        if sum(value is not None for value in (self.mean, self.values, self.normal)) != 1:
            raise ValueError("give exactly one of mean, values and normal")
        if self.repeats is not None and len(self.repeats) != len(self.values or ()):
            raise ValueError(
                f"repeats needs one entry for each of values, got {len(self.repeats)} for {len(self.values or ())}"
            )
        return self


class _TableFileKeys(Section):
    file: str = Field(description="The path of a CSV, TSV, JSON Lines, Excel, ODS or Parquet file.")

    @model_validator(mode="before")
    @classmethod
    def _parse_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value


# The annotation of a key of `table`, by the type of its field in TableOptions.
_TABLE_KEY_TYPES: dict[Any, Any] = {
    tuple[str, ...]: TextList | None,
    bool: bool,
    float | None: Number | None,
    str | None: Text | None,
}


def _create_table_field(option: Any) -> Any:
    """Return the annotation and the pydantic field for a field of `TableOptions`."""
    default = None if option.default == () else option.default
    return _TABLE_KEY_TYPES[option.type], Field(default, description=option.metadata["help"])


TableKeys: Any = create_model(
    "TableKeys",
    __base__=_TableFileKeys,
    __module__=__name__,
    __doc__="`table` resamples a file of results. It takes the options of `goodarms decide` that describe the file.",
    **{option.name: _create_table_field(option) for option in fields(TableOptions)},
)


class RandomFamily(Section):
    """`random` draws whole problems from `draw_seed`. A range is `[low, high]`."""

    instances: Annotated[int, Field(ge=1, le=10_000), NUMBER] = Field(
        description="How many. Raising it keeps the earlier ones."
    )
    model: Annotated[
        Literal["known", "normal", "bounded"], accept_any_spelling("known", "normal", "bounded")
    ] = Field(
        "known",
        description="`known`: σ = 1 and Bernoulli rewards, alternately. `normal`: an unknown sd for each arm. "
        "`bounded`: distributions of several shapes on [0, 1], most with far less variance than Bernoulli rewards.",
    )
    K: tuple[Count, Count] = Field((2, 2000), description="The range of the number of arms.")
    gap: tuple[Positive, Positive] = Field(
        (0.02, 2.0), description="The range of an arm's distance from the threshold, in units of σ."
    )
    delta: tuple[Probability, Probability] = Field((1e-12, 0.1), description="The range of δ.")
    threshold: tuple[Probability, Probability] = Field(
        (0.005, 0.9), description="The range of the threshold of instances in a range."
    )
    largest_bound: Positive = Field(1e5, description="Draw again unless the lower bound is under this.")

    @model_validator(mode="after")
    def _validate_ranges(self) -> Self:
        for key in ("K", "gap", "delta", "threshold"):
            low, high = getattr(self, key)
            if low > high:
                raise ValueError(f"{key} must be [low, high], got [{low:g}, {high:g}]")
        return self


class FamilySource(Section):
    """Means from a suite's family."""

    family: Annotated[list[FamilyName], *ONE_OR_MORE] = Field(
        description=f"One or a list of {', '.join(f'`{name}`' for name in get_families())}."
    )
    K: Annotated[list[Count], *ONE_OR_MORE] = Field(
        description="The number of arms of a `family`: one value or a list."
    )
    M: Annotated[list[CountOrZero], *ONE_OR_MORE] | None = Field(
        None,
        description=f"The good arm count of {' and '.join(f'`{name}`' for name in _FAMILIES_WITH_M)}: one or a list.",
    )

    @model_validator(mode="after")
    def _validate_M(self) -> Self:
        is_required = any(name in _FAMILIES_WITH_M for name in self.family)
        owner = f"family: {' or '.join(_FAMILIES_WITH_M)}"
        if is_required and self.M is None:
            raise ValueError(f"M is missing; {owner} needs it")
        if not is_required and self.M is not None:
            raise ValueError(f"M is valid only with {owner}")
        return self


class MeansSource(Section):
    """Explicit means."""

    means: Annotated[dict[Name, list[Number]], *_NAMED_INSTANCES] = Field(
        description="In place of `family`: a list with each arm's mean, or a mapping from names to such "
        "lists. The name fills the tables' `family` column, and is `explicit` for a plain list."
    )


class GroupsSource(Section):
    """Groups of equal arms."""

    arms: Annotated[dict[Name, list[ArmGroup]], *_NAMED_INSTANCES] = Field(
        description="Like `means`, with groups of arms, which may be observations to resample."
    )


class TableSource(Section):
    """A table of results to resample."""

    table: TableKeys = Field(
        description="In place of `family`: a file to resample. The `family` column then reads `table`."
    )


class RandomSource(Section):
    """Whole problems, drawn at random."""

    random: RandomFamily = Field(
        description="In place of `family`. It also draws `L`, `threshold`, `delta` and `rewards`."
    )


def _get_source_tag(source: Section | dict[str, Any]) -> str | None:
    """Return the one key of `source` that selects a section, or None if it has none or several."""
    tags = dict(source).keys() & {"family", "means", "arms", "table", "random"}
    return tags.pop() if len(tags) == 1 else None


Source = FamilySource | MeansSource | GroupsSource | TableSource | RandomSource
TaggedSource = Annotated[
    Annotated[FamilySource, Tag("family")]
    | Annotated[MeansSource, Tag("means")]
    | Annotated[GroupsSource, Tag("arms")]
    | Annotated[TableSource, Tag("table")]
    | Annotated[RandomSource, Tag("random")],
    Discriminator(_get_source_tag),
]
