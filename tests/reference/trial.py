"""One trial on fixed rewards. It can follow the arms that a kernel pulled, to resolve near ties."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import rel_entr

TIE_TOLERANCE = 1e-9


@dataclass
class Trial:
    rewards: np.ndarray  # rewards[arm, n] is the result of that arm's pull n
    L: int
    threshold: float
    delta: float
    is_gaussian: bool  # rewards have unit variance if true, and lie in [0, 1] otherwise
    kernel_arms: list[int] = field(default_factory=list)

    def __post_init__(self):
        self.K = len(self.rewards)
        self.sigma = 1.0 if self.is_gaussian else 0.5
        self.counts, self.sums, self.means = np.zeros(self.K, int), np.zeros(self.K), np.zeros(self.K)
        self.active = np.ones(self.K, bool)
        self.good_count = self.bad_count = self.near_tie_count = 0
        self.pulled_arms = []
        self.last_reward = None
        self.answer, self.identified_arm = "undecided", None

    @property
    def n(self):
        return len(self.pulled_arms)

    @property
    def t(self):
        return self.n + 1

    def compute_divergence(self, mean, other_mean):
        if self.is_gaussian:
            return (mean - other_mean) ** 2 / 2
        return np.maximum(rel_entr(mean, other_mean) + rel_entr(1 - mean, 1 - other_mean), 0)

    def compute_glr_statistics(self):
        return self.counts * self.compute_divergence(self.means, self.threshold)

    def find_argmax(self, scores, ties="lowest", mask=None, pull_offset=0):
        """Return the argmax of `scores`, or the kernel's arm if its score is lower by at most TIE_TOLERANCE."""
        arms = np.flatnonzero(self.active if mask is None else mask)
        tied_arms = arms[scores[arms] == scores[arms].max()]
        best_arm = int(tied_arms[0] if ties == "lowest" else tied_arms[-1])
        if self.n + pull_offset < len(self.kernel_arms):
            arm = self.kernel_arms[self.n + pull_offset]
            if arm not in tied_arms and arm in arms and scores[best_arm] - scores[arm] <= TIE_TOLERANCE:
                self.near_tie_count += 1
                return arm
        return best_arm

    def pull_arm(self, arm):
        self.last_reward = self.rewards[arm, self.counts[arm]]
        self.counts[arm] += 1
        self.sums[arm] += self.last_reward
        self.means[arm] = self.sums[arm] / self.counts[arm]
        self.pulled_arms.append(arm)

    def run_rules(self, sampler, stopping_rule, max_pulls):
        for arm in sampler(self):
            if self.n == max_pulls:
                break
            self.pull_arm(arm)
            stopping_rule(self)
            if self.answer != "undecided":
                break
        return self
