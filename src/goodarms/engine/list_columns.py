"""Convert the arms that trials identified, and when, to Arrow columns with one list per trial."""

import numpy as np
import pyarrow as pa

from goodarms.questions.decision_rule import NO_ARM
from goodarms.utils.arrays import Integers


def create_list_columns(identified: Integers, times: Integers) -> dict[str, pa.Array]:
    """Return the columns `arms` and `times`, given rows that are padded with NO_ARM."""
    is_present = identified != NO_ARM
    offsets = np.concatenate([[0], np.cumsum(is_present.sum(axis=1))])
    return {
        name: pa.LargeListArray.from_arrays(offsets, values[is_present].astype(np.int64))
        for name, values in (("arms", identified), ("times", times))
    }
