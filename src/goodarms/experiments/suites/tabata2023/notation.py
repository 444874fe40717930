"""Table A of Tabata et al.: the paper's symbols, and their names in the code."""

import pandas as pd

from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable

_PROOFS_ONLY = "none: used only in proofs"
_NOTATION = [
    ("$K$", "How many arms there are", "`len(means)`"),
    ("$[K]$", "All the arms; the code counts from 0", "`range(len(means))`"),
    ("$t$", "The round: one more than the pulls made", "`run.now.pulls + 1`"),
    ("$i_t$", "The arm that round $t$ pulls", "`run.now.arm`"),
    (r"$\boldsymbol{\mu}$, $\mu_i$", "The arms' true means; that of arm $i$", "`means`, `means[i]`"),
    ("$N_i(t)$", "Pulls of arm $i$ so far", "`run.counts[i]`"),
    (
        r"$\hat{\boldsymbol{\mu}}(t)$, $\hat\mu_i(t)$",
        "The arms' average rewards so far; that of arm $i$",
        "`run.means`, `run.means[i]`",
    ),
    (
        r"$\boldsymbol{\theta}(t)$, $\theta_i(t)$",
        "One draw from each arm's Beta posterior; that of arm $i$",
        "drawn from `run.sums` and `run.counts`",
    ),
    (r"$\xi$", "An arm is good if its mean is at least this", "`Problem.threshold`"),
    (r"$\delta$", "The chance of a wrong answer that is allowed", "`Problem.delta`"),
    ("$L$", "How many good arms make the answer positive", "`AtLeast.L`"),
    (
        r"$\hat M(\boldsymbol{\nu})$",
        r"How many of the means $\boldsymbol{\nu}$ reach $\xi$",
        "`Problem.is_good(values).sum()`",
    ),
    ("$M$", "How many arms really are good", "column `M` of `summary.csv`"),
    ("$d(p,q)$", "KL divergence from Bernoulli($p$) to Bernoulli($q$)", "`compute_divergence`"),
    (r"$\beta(t,\delta)$", "The evidence needed to stop in round $t$", "`compute_tabata_threshold`"),
    (
        r"$S_i(\boldsymbol{\mu})$",
        r"Pulls of arm $i$ per unit of $\log(1/\delta)$ in the cheapest proof",
        "`theory.allocation(...).pulls[i]`",
    ),
    (r"$\mathcal{I}$", "The arms that this proof pulls", "where `.pulls` is positive"),
    ("$L^*$", "How many arms it pulls", "`theory.allocation(...).arms_used`"),
    (
        r"$Q^*(\boldsymbol{\mu})$",
        "Its total cost, the sum of the $S_i$",
        "`theory.allocation(...).complexity`",
    ),
    (r"$D_{\min}$", "An error in the means too small to change $S$ much", _PROOFS_ONLY),
    (r"$\Theta_{D_{\min}}$", r"Means within $D_{\min}$ of the truth on every arm", _PROOFS_ONLY),
    (r"$\Theta_{D_{\min},\mathcal{I}}$", r"The same, on the arms of $\mathcal{I}$ alone", _PROOFS_ONLY),
    (r"$N(C_G,\delta)$", r"A floor on the pulls of each arm of $\mathcal{I}$ (Lemma 17)", _PROOFS_ONLY),
    (r"$C_{\mathrm{bnd}}$", r"A ceiling on stopping time over $\log(1/\delta)$ (Lemma 11)", _PROOFS_ONLY),
]


def tabulate_notation() -> TypesetTable:
    """Create Table A: the paper's symbols, and their names in the code."""
    cells = pd.DataFrame(_NOTATION, columns=["Symbol", "Meaning", "Name in the code"])
    data = cells.set_axis(["symbol", "meaning", "code"], axis="columns").replace("`", "", regex=True)
    caption = "The notation of Tabata et al. (2023), and its counterpart in goodarms."
    return TypesetTable(data, (TableBlock(caption, cells, r"lp{0.46\linewidth}l"),))
