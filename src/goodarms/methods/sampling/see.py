"""Sequential Exploration-Exploitation: Algorithms 2 to 5 of Li and Cheung (2025)."""

import math
from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.answers import answer_negative, answer_positive
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import FIXED, ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.jit.float_keys import encode_float
from goodarms.methods.data_structures.tournament_tree import has_index_above, leader, new_ranking, rank
from goodarms.methods.definitions import KNOWN_SCALE_MODELS, PROVEN, Algorithm, AlgorithmVariant, PlotStyle
from goodarms.methods.stopping.delegated import DELEGATED_WITHOUT_TOLERANCE
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.utils.arrays import Floats

C = 1.01
_NONE, _NOT_COMPLETE = -1, -2  # the outputs of Algorithm 3 that are not arms


def sample_see(
    run: Run,
    first_beta: Annotated[float, ParameterRange(0.01, 1e6)] = 2.0,
    decides: Annotated[bool, FIXED] = True,
) -> Pulls:
    """In phases k = 1, 2, …, explore for a candidate good arm, and then exploit it to confirm that it is good.

    δ_k = 3^−k, α_k = 5^k and β_k = `first_beta` · 2^(k−1). Unless `decides`, a stopping rule must end the trial.
    """
    K, threshold = run.K, run.threshold
    explore_counts, explore_sums = integers(run, K), floats(run, K)  # H^ee
    exploit_counts, exploit_sums = integers(run, K), floats(run, K)  # H^et
    is_buffered, buffered_rewards = (
        integers(run, K),
        floats(run, K),
    )  # Q, which has at most one reward per arm
    by_upper_bound, widths = new_ranking(run), floats(run, 48)
    explore_pulls, k, beta = 0, 0, first_beta / 2

    while True:  # Algorithm 2
        k, beta = k + 1, 2 * beta
        explore_log_term = math.log(K) + k * math.log(3)  # log(K / δ_k)
        exploit_log_term = math.log(K / run.delta) + k * math.log(5)  # log(K α_k / δ)
        explore_limit = 1000 * (C + 1) ** 2 * K * beta * (math.log(4) + explore_log_term)
        exploit_limit = 1000 * beta * (math.log(4) + exploit_log_term)

        _tabulate_widths(widths, run.sigma, explore_log_term)  # Algorithm 3
        for arm in range(K):
            N = explore_counts[arm]
            rank(by_upper_bound, arm, (explore_sums[arm] + _get_width(widths, N)) / N if N else math.inf)
        while True:
            arm = leader(by_upper_bound)
            if is_buffered[arm]:  # Algorithm 5
                is_buffered[arm], reward = 0, buffered_rewards[arm]
            else:
                yield arm
                explore_pulls, reward = explore_pulls + 1, run.now.reward
            N, reward_sum = explore_counts[arm] + 1, explore_sums[arm] + reward
            width = _get_width(widths, N)
            rank(by_upper_bound, arm, (reward_sum + width) / N)
            if explore_pulls < explore_limit and reward_sum - C * width > threshold * N:  # lines 11 to 14
                is_buffered[arm], buffered_rewards[arm], candidate = 1, reward, arm
                break
            explore_counts[arm], explore_sums[arm] = N, reward_sum
            # Lines 7 to 10.
            if explore_pulls >= explore_limit or not has_index_above(by_upper_bound, threshold):
                candidate = _NOT_COMPLETE if explore_pulls >= explore_limit else _NONE
                break

        if candidate >= 0:  # Algorithm 4
            _tabulate_widths(widths, run.sigma, exploit_log_term)
            while exploit_counts[candidate] <= exploit_limit:
                yield candidate
                exploit_counts[candidate] += 1
                exploit_sums[candidate] += run.now.reward
                N = exploit_counts[candidate]
                if exploit_sums[candidate] - _get_width(widths, N) > threshold * N:
                    if decides:
                        answer_positive(run, candidate)
                        return
                    break
        elif candidate == _NONE and decides and 3.0**-k < run.delta / 3:
            answer_negative(run)
            return


@jit_callable
def _tabulate_widths(widths: Floats, sigma: float, log_term: float) -> None:
    """Store the confidence width t · U(t, δ) of equation (2) for each j = ⌈log₂ t⌉. `log_term` is log(1/δ)."""
    for j in range(1, len(widths)):
        widths[j] = sigma * math.sqrt(2 * (1 << j) * (math.log(2 * j * j) + log_term))


@jit_inline
def _get_width(widths: Floats, t: int) -> float:
    # ⌈log₂ t⌉ is one more than the exponent of t − 1, which is read from the float's bits.
    return widths[(encode_float(float(max(t - 1, 1))) >> 52) - 1022]


SEE = Algorithm(
    "see",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_see),
            (DELEGATED_WITHOUT_TOLERANCE,),
            CostModel(u_per_pull=8, search_pulls=2),
            questions=("find_one",),
            rewards=KNOWN_SCALE_MODELS,
        ),
        AlgorithmVariant(
            SamplingRule.from_generator(sample_see).replace_parameters(decides=False),
            (EVALUE_FIND_ONE,),
            CostModel(u_per_pull=10, search_pulls=2),
            questions=("find_one",),
            rewards=KNOWN_SCALE_MODELS,
        ),
    ),
    source="Li and Cheung 2025",
    guarantee=PROVEN,
    style=PlotStyle("SEE", "#332288", "o"),
)
