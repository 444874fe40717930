"""Array type aliases, and grouping by object identity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def factorize_by_identity[Item](items: Sequence[Item]) -> tuple[list[Item], Integers]:
    """Return the distinct objects in `items`, and the index of each item among them."""
    index_by_id: dict[int, int] = {}
    indices = np.array([index_by_id.setdefault(id(item), len(index_by_id)) for item in items], np.int64)
    return list({id(item): item for item in items}.values()), indices
