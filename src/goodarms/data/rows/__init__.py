"""Select the rows of a table that hold results. Each step takes a `ColumnSet`, and records what it drops in `notes`."""
