"""The e-processes, one per module. docs/evidence.md has the proofs.

Compiled code dispatches on an index into E_PROCESSES, as in `update_state(run.e_process, ...)`. `EProcess` documents
each function.
"""

from goodarms.inference.e_processes.base import EProcess
from goodarms.inference.e_processes.bernoulli import BernoulliEProcess
from goodarms.inference.e_processes.betting import BettingEProcess
from goodarms.inference.e_processes.sub_gaussian import SubGaussianEProcess
from goodarms.inference.e_processes.t_test import TTestEProcess
from goodarms.jit.dispatch import create_dispatcher
from goodarms.rewards import Bernoulli, Bounded, Gaussian, RewardModel, UnknownSd

E_PROCESSES: tuple[type[EProcess], ...] = (
    BernoulliEProcess,
    BettingEProcess,
    SubGaussianEProcess,
    TTestEProcess,
)
_E_PROCESS_BY_MODEL: dict[type[RewardModel], type[EProcess]] = {
    Bernoulli: BernoulliEProcess,
    Bounded: BettingEProcess,
    Gaussian: SubGaussianEProcess,
    UnknownSd: TTestEProcess,
}


def get_e_process(rewards: RewardModel) -> type[EProcess]:
    """Return the e-process that is valid under `rewards`."""
    return _E_PROCESS_BY_MODEL[type(rewards)]


compute_cumulant = create_dispatcher(E_PROCESSES, "compute_cumulant")
compute_statistic = create_dispatcher(E_PROCESSES, "compute_statistic")
fill_log_ratios = create_dispatcher(E_PROCESSES, "fill_log_ratios")
get_log_weight = create_dispatcher(E_PROCESSES, "get_log_weight")
is_arm_specific = create_dispatcher(E_PROCESSES, "is_arm_specific")
normalize_sum = create_dispatcher(E_PROCESSES, "normalize_sum")
update_state = create_dispatcher(E_PROCESSES, "update_state")
