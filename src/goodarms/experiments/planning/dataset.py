"""The observations that an instance resamples. Jobs load them from one content-addressed file."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from goodarms.utils.arrays import factorize_by_identity
from goodarms.utils.files import write_atomically


@dataclass(frozen=True)
class Dataset:
    """A reference to stored observations, which are loaded on first use."""

    digest: str
    observation_count: int  # summed over the distinct arms
    directory: str = field(compare=False)

    @classmethod
    def from_arms(cls, arms: Sequence[NDArray[np.float64]], directory: Path) -> Self:
        """Create a dataset with the observations of `arms` already loaded. It writes no file."""
        arrays = _pack_arms(arms)
        digest = hashlib.sha256(repr([len(array) for array in arrays.values()]).encode())
        for array in arrays.values():
            digest.update(array)
        dataset = cls(digest.hexdigest()[:16], len(arrays["values"]), str(directory))
        vars(dataset)["arms"] = tuple(arms)
        return dataset

    @property
    def path(self) -> Path:
        return Path(self.directory) / f"{self.digest}.npz"

    @cached_property
    def arms(self) -> tuple[NDArray[np.float64], ...]:
        """The observations of each arm."""
        with np.load(self.path) as arrays:
            distinct_arms = np.split(arrays["values"], np.cumsum(arrays["lengths"])[:-1])
            return tuple(distinct_arms[index] for index in arrays["positions"])

    def save(self) -> None:
        """Write the observations to `path`."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(self.path) as file:
            np.savez(file, **_pack_arms(self.arms))

    def __reduce__(self) -> tuple[Any, ...]:
        """Omit the observations from a pickle."""
        return Dataset, (self.digest, self.observation_count, self.directory)


def _pack_arms(arms: Sequence[NDArray[np.float64]]) -> dict[str, Any]:
    """Return the arrays of the file, in which observations that several arms share are stored once."""
    distinct_arms, indices = factorize_by_identity(arms)
    lengths = np.array([len(arm) for arm in distinct_arms])
    return {"values": np.concatenate(distinct_arms), "lengths": lengths, "positions": indices}
