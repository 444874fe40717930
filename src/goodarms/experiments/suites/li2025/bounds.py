"""Table 1 of Li and Cheung: the known bounds, and the size of their terms on the instances that were run."""

import math

import pandas as pd

from goodarms.experiments.analysis.labels import get_family_label, sort_families
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.suite_registry import compute_family_means
from goodarms.problem import Problem
from goodarms.questions import FindOne
from goodarms.rewards import Gaussian
from goodarms.theory import Hardness, hardness

_NEG, _POS, _LOW = (rf"H_1^{{\mathrm{{{name}}}}}" for name in ("neg", "pos", "low"))
_TERMS = {
    "H": "H",
    "H0": "H_0",
    "H1": "H_1",
    "H1_neg": _NEG,
    "H1_low": _LOW,
    "H1_pos": _POS,
    "H1_BAI": r"H_1^{\mathrm{BAI}}",
}
_LOG, _LOG_K = r"\log\frac{1}{\delta}", r"\log\frac{K}{\delta}"
_BOUNDS = [
    ("Sticky TaS", "positive", rf"$\sim H{_LOG}$ as $\delta\to 0$", "in the limit"),
    ("Sticky TaS", "negative", rf"$\sim {_NEG}{_LOG}$ as $\delta\to 0$", "in the limit"),
    ("HDoC", "positive", rf"$O(H{_LOG_K} + H_1\log{_LOG} + K/\epsilon^2)$", "no"),
    ("HDoC", "negative", rf"$O({_NEG}{_LOG_K} + K/\epsilon^2)$", "no"),
    ("APGAI", "positive", rf"$O(H_0{_LOG_K})$", "no"),
    ("APGAI", "negative", rf"$O({_NEG}{_LOG_K})$", "yes"),
    ("SEE", "positive", rf"$O(H{_LOG} + {_POS}\log(K/\Delta_{{0,1}}))$", "yes"),
    ("SEE", "negative", rf"$O({_NEG}({_LOG} + \log {_NEG}))$", "yes"),
    ("Lower bound", "positive", rf"$\Omega(H{_LOG} + {_LOW}/m - 1/\Delta_{{1,m+1}}^2)$", ""),
    ("Lower bound", "negative", rf"$\Omega({_NEG}{_LOG})$", ""),
]
_BOUNDS_CAPTION = (
    "Bounds on the expected stopping time, after Table 1 of Li and Cheung (2025). Arms are sorted by "
    r"falling mean, $\mu_0$ is the threshold, $\Delta_{i,j} = \lvert\mu_i - \mu_j\rvert$, $m$ arms are good, "
    r"and $\epsilon$ is the least of all $\Delta_{0,a}$ and $\Delta_{a,a+1}/2$. "
    "A bound is near-optimal if only logarithmic factors separate it from the lower bound."
)
_HARDNESS_CAPTION = (
    "The hardness terms of equation (1) on each instance. A gap of zero makes a term infinite."
)


def compute_hardness_terms(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the hardness terms per family and K. The terms do not depend on δ."""
    rows = []
    for family in sort_families(cells["family"]):
        instances = cells[cells["family"] == family].drop_duplicates(["K", "threshold"]).sort_values("K")
        for K, threshold in zip(instances["K"], instances["threshold"], strict=True):
            problem = Problem(FindOne(), threshold, rewards=Gaussian(sigma=1))
            rows.append((family, K, *hardness(problem, compute_family_means(family, int(K)))))
    return pd.DataFrame(rows, columns=["family", "K", *Hardness._fields]).astype({"K": "Int64"})


def tabulate_bounds(cells: pd.DataFrame) -> TypesetTable:
    """Create Table 1. The .csv file concatenates its two blocks, which the column `part` distinguishes."""
    bounds = pd.DataFrame(_BOUNDS, columns=["algorithm", "instance", "bound", "near_optimal"])
    terms = compute_hardness_terms(cells)
    bounds_body = bounds.set_axis(["Algorithm", "Instance", r"$\mathrm{E}[\tau]$", "Near-optimal"], axis=1)
    terms_body = pd.DataFrame(
        {"Family": terms["family"].map(get_family_label), "$K$": terms["K"]}
        | {f"${symbol}$": terms[name].map(_format_term) for name, symbol in _TERMS.items()}
    )
    data = pd.concat({"bound": bounds, "hardness": terms}, names=["part"]).reset_index("part")
    bounds_block = TableBlock(_BOUNDS_CAPTION, bounds_body, "llll")
    terms_block = TableBlock(_HARDNESS_CAPTION, terms_body, "l" + "r" * (1 + len(_TERMS)))
    return TypesetTable(data, (bounds_block, terms_block))


def _format_term(term: float) -> str:
    return r"$\infty$" if math.isinf(term) else f"{term:,.0f}"
