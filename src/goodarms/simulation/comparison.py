"""Compare algorithms by the ratio of their mean pull counts on paired trials, which share their rewards."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import DEFAULT_ALGORITHM
from goodarms.simulation.estimates import LogRatio, estimate_paired_log_ratio
from goodarms.utils.arrays import Floats


def apply_holm_correction(p_values: Sequence[float]) -> Floats:
    """Adjust `p_values` for multiple testing by Holm's method. A NaN does not count as a test, and stays NaN."""
    adjusted = np.array(p_values, dtype=np.float64)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def tabulate_ratios(ratios: Sequence[LogRatio | None]) -> pd.DataFrame:
    """Return the columns `ratio`, `low`, `high` and the adjusted `p`. None in `ratios` denotes the baseline."""
    intervals = [ratio.interval if ratio else (1.0,) * 3 for ratio in ratios]
    table = pd.DataFrame(intervals, columns=["ratio", "low", "high"])
    return table.assign(p=apply_holm_correction([ratio.p_value if ratio else math.nan for ratio in ratios]))


def is_dominated(pulls: Floats) -> bool:
    """Return whether the longest trial is at least 5 times the others' mean and raises the mean by 10% or more."""
    longest, mean_of_others = pulls.max(), (pulls.sum() - pulls.max()) / max(len(pulls) - 1, 1)
    return bool(len(pulls) > 1 and longest >= 5 * mean_of_others and pulls.mean() >= 1.1 * mean_of_others)


def select_default_baseline(names: Sequence[str]) -> str:
    """Return Scout's name if it is in `names`, and otherwise the first name."""
    return DEFAULT_ALGORITHM if DEFAULT_ALGORITHM in names else names[0]


def compare(trials: pd.DataFrame, baseline: str | None = None) -> pd.DataFrame:
    """Compare the algorithms of one `simulate` call with a baseline, on paired trials.

    Parameters
    ----------
    trials : pandas.DataFrame
        The result of `simulate` for a list of algorithms on one instance. The columns `algorithm`, `trial` and
        `pulls` are required, and `answer` is used if present.
    baseline : str, optional
        A value of the column `algorithm`. The default is "scout" if present, and otherwise the first algorithm.

    Returns
    -------
    pandas.DataFrame
        One row per algorithm, with the columns:

        - `algorithm`, and `mean`, its mean pull count;
        - `ratio`, its mean over the baseline's on the trials that both have;
        - `low` and `high`, the limits of the ratio's 95% confidence interval;
        - `p`, the p-value for equal means with Holm's correction, or NaN for the baseline;
        - `undecided`, the number of trials that reached `max_pulls`, which bias the mean downwards;
        - `dominated`, whether a single trial dominates the mean, so that more trials are needed.

    Raises
    ------
    InvalidArgumentError
        If `trials` is empty, lacks a required column or repeats a trial of an algorithm, or if `baseline` is not
        one of its algorithms.

    Examples
    --------
    >>> import goodarms as ga
    >>> problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bernoulli())
    >>> trials = ga.simulate(problem, [0.2, 0.3, 0.4, 0.7], ["scout", "uniform"], trials=200)
    >>> table = ga.compare(trials).set_index("algorithm")
    >>> bool(table.loc["uniform", "low"] > 1)
    True
    """
    required_columns = {"algorithm", "trial", "pulls"}
    if not isinstance(trials, pd.DataFrame) or not required_columns <= set(trials) or trials.empty:
        raise InvalidArgumentError(
            "trials must be a non-empty DataFrame with the columns algorithm, trial and pulls, "
            "as simulate returns for a list of algorithms"
        )
    if not (duplicates := trials[trials.duplicated(["algorithm", "trial"])]).empty:
        raise InvalidArgumentError(
            f"trials contains trial {duplicates['trial'].iloc[0]} of {duplicates['algorithm'].iloc[0]!r} more than "
            "once; compare takes one instance, so run an experiment for several"
        )
    names = trials["algorithm"].unique().tolist()
    baseline = select_default_baseline(names) if baseline is None else baseline
    if baseline not in names:
        raise InvalidArgumentError(f"baseline must be one of {', '.join(map(repr, names))}, got {baseline!r}")
    table = trials.pivot(index="trial", columns="algorithm", values="pulls")
    pulls = {name: table[name].to_numpy(float) for name in names}
    ratios = {
        name: estimate_paired_log_ratio(pulls[name], pulls[baseline]) for name in names if name != baseline
    }
    capped_names = trials["algorithm"][trials["answer"] == "undecided"] if "answer" in trials else ()
    capped_counts = Counter(capped_names)
    return pd.DataFrame({"algorithm": names, "mean": table[names].mean().to_numpy()}).assign(
        **tabulate_ratios([ratios.get(name) for name in names]),
        undecided=[capped_counts[name] for name in names],
        dominated=[is_dominated(table[name].dropna().to_numpy()) for name in names],
    )
