"""An example of your own algorithm: alternate between the best-looking arm and the most hopeful one."""

import numpy as np

from goodarms.rules import Pulls, Run

QUESTIONS = ["find_one"]
STOPPING = "evalue"  # the guarantee comes from the stop, whatever `sample` does


def sample(run: Run, beta: float = 0.5) -> Pulls:
    for arm in range(run.K):
        yield arm  # when the rule resumes, run.counts and run.means include this pull
    while True:
        best = np.argmax(run.means)
        if run.means[best] >= run.threshold and run.rng.random() < beta:
            yield int(best)
        else:
            bonuses = run.sigma * np.sqrt(2 * np.log(run.now.pulls) / run.counts)
            yield int(np.argmax(run.means + bonuses))
