"""Factories for rows of summary.csv."""

import numpy as np
import pandas as pd


def create_cells(algorithm, stopping, means, **overrides):
    """Return one cell of Li and Cheung's grid per mean, with K = 10, 20, …"""
    arm_counts = 10 * np.arange(1, len(means) + 1)
    columns = {"question": "find_one", "family": "unique", "rewards": "gaussian", "threshold": 0.5}
    columns |= {"K": arm_counts, "L": 1, "M": arm_counts}
    columns |= {"experiment": "grid", "delta": 1e-3, "algorithm": algorithm, "stopping": stopping}
    return pd.DataFrame(columns | {"mean": means, "se": 1.0, "undecided": 0} | overrides)


def create_paired_cell(algorithm, pulls, family="custom"):
    """Return one cell with its per-trial `pulls`."""
    cell = create_cells(algorithm, "evalue", [np.mean(pulls)], family=family)
    return cell.assign(pulls=[np.array(pulls, float)])


NO_CELLS = create_cells("scout", "evalue", [1.0])[:0]
