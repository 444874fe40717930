"""Decide, with error at most δ, which arms have a mean above a threshold, from as few samples as possible.

docs/inside.md describes the architecture.
"""

# The imports are lazy, so that the command line and the Snakefile load only what they use.
lazy from goodarms.decision import decide_table
lazy from goodarms.methods.plugins.checking import check
lazy from goodarms.methods.registry import algorithms
lazy from goodarms.methods.sample_size_bound import most_pulls
lazy from goodarms.problem import Problem
lazy from goodarms.questions import AtLeast, Classify, Find, FindOne
lazy from goodarms.rewards import Bernoulli, Bounded, Gaussian
lazy from goodarms.simulation.comparison import compare
lazy from goodarms.simulation.simulate import simulate, trace
lazy from goodarms.study.study import Study
lazy from goodarms.theory import lower_bound
lazy from goodarms.version import __version__

__all__ = [
    "AtLeast",
    "Bernoulli",
    "Bounded",
    "Classify",
    "Find",
    "FindOne",
    "Gaussian",
    "Problem",
    "Study",
    "__version__",
    "algorithms",
    "check",
    "compare",
    "decide_table",
    "lower_bound",
    "most_pulls",
    "simulate",
    "trace",
]
