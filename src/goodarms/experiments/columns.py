"""The key columns of the tidy tables."""

lazy import pandas as pd

INSTANCE_COLUMNS = ["family", "question", "rewards", "threshold", "K", "L", "M", "delta"]
CELL_COLUMNS = ["experiment", *INSTANCE_COLUMNS, "algorithm", "stopping"]
# Cells that are equal in these columns share each trial's random stream, so their errors are not independent.
STREAM_COLUMNS = ["family", "question", "threshold", "K", "L", "M"]
# The valid axes of an experiment's figure, apart from the algorithms' parameters.
AXIS_COLUMNS = ["budget", "K", "L", "M", "delta", "family", "lower_bound"]


def list_shared_key_columns(left: pd.DataFrame, right: pd.DataFrame) -> list[str]:
    """Return the CELL_COLUMNS that both tables have. The published values, for example, lack `stopping`."""
    return [column for column in CELL_COLUMNS if column in left and column in right]
