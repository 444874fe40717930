"""The interface of a suite, and the discovery of the suites and their families.

A suite is a package under `suites/` whose `suite.py` defines SUITE. It may also have `claims.py` with CLAIMS, and
`captions/`. docs/inside.md describes how to add one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from goodarms.exceptions import InvalidArgumentError
from goodarms.experiments.published import PublishedCell
from goodarms.utils.arrays import Floats
from goodarms.utils.discovery import import_from_subpackages


class Notebook(NamedTuple):
    """A file in `notebooks/`: the experiments that it reads, and the names of its outputs."""

    title: str  # of its section in both reports; a colon would break the links in Snakemake's
    experiments: tuple[str, ...]
    figures: tuple[str, ...]
    tables: tuple[str, ...] = ()
    reads_traces: bool = False


class Family(NamedTuple):
    """A function from K and, if `takes_M`, the number of good arms to the means of an instance."""

    compute_means: Callable[..., Floats]
    takes_M: bool = False


@dataclass(frozen=True, kw_only=True)
class Suite:
    """The notebooks, families and published values of one paper or one topic."""

    directory: Path
    report_index: int
    notebooks: Mapping[str, Notebook]  # by file stem
    author: str = ""  # shown beside its presets in a legend
    in_papers: bool = False  # whether the target `papers` runs it
    families: Mapping[str, Family] = frozendict()
    labels: Mapping[str, str] = frozendict()  # the display names of its instances, in display order
    read_published_cells: Callable[[], Iterable[PublishedCell]] = tuple
    traced_labels: Mapping[str, object] = frozendict()  # select the cells for which every pull is stored


@cache
def list_suites() -> tuple[Suite, ...]:
    """Return every suite, in the order of the report."""
    suites = [module.SUITE for module in import_from_subpackages("suite", "goodarms.experiments.suites")]
    return tuple(sorted(suites, key=lambda suite: suite.report_index))


@cache
def list_published_cells() -> tuple[PublishedCell, ...]:
    """Return every mean stopping time that the papers print or plot."""
    return tuple(cell for suite in list_suites() for cell in suite.read_published_cells())


@cache
def get_families() -> dict[str, Family]:
    """Return the families of all suites, by name."""
    return {name: family for suite in list_suites() for name, family in suite.families.items()}


def compute_family_means(name: str, K: int, M: int | None = None) -> Floats:
    """Return the `K` means of a family. `M`, the number of good arms, is ignored unless the family takes it."""
    if (family := get_families().get(name)) is None:
        raise InvalidArgumentError(f"unknown family {name!r}; the families are {', '.join(get_families())}")
    if not family.takes_M:
        return family.compute_means(K)
    if M is None:
        raise InvalidArgumentError(f"the family {name} needs M, its number of good arms")
    if not 0 <= M <= K:
        raise InvalidArgumentError(f"M = {M} must lie between 0 and the number of arms, K = {K}")
    return family.compute_means(K, M)
