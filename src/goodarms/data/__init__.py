"""Read a user's table into per-arm arrays, and fit a reward model to it. docs/tables.md is the reference.

The data pass through `readers` (bytes to columns), `rows` (row selection) and `layouts` (columns to arms), which
calls `checks`. `cells` parses text for all of them, and `models` works on the resulting `Table`.
"""

# Lazy, so that the command line can list the table options without importing pyarrow.
lazy from goodarms.data.models.fitting import fit_reward_model
lazy from goodarms.data.models.replay import create_replay_instance
lazy from goodarms.data.options import TableOptions
lazy from goodarms.data.reading import read_table
lazy from goodarms.data.table import Table

__all__ = ["Table", "TableOptions", "create_replay_instance", "fit_reward_model", "read_table"]
