"""The algorithms exactly as they ran for Tabata et al.'s figures."""

from functools import partial

from goodarms.engine.algorithm import CostModel
from goodarms.engine.protocol import StoppingRule
from goodarms.methods.definitions import StoppingOption, create_preset
from goodarms.methods.sampling.apt import APT
from goodarms.methods.sampling.c_tracking import C_TRACKING
from goodarms.methods.sampling.d_tracking import D_TRACKING
from goodarms.methods.sampling.hdoc import HDOC
from goodarms.methods.sampling.p_tracking import P_TRACKING
from goodarms.methods.sampling.thompson_cb import THOMPSON_CB
from goodarms.methods.sampling.top_arms import LUCB, UGAPE
from goodarms.methods.stopping.elimination import eliminate_by_divergence
from goodarms.methods.stopping.joint import stop_by_joint_divergence

_JOINT, _ELIMINATION = (
    StoppingOption(name, StoppingRule.from_generator(generator), ("at_least",), ("bernoulli",))
    for name, generator in (
        ("tabata_joint", stop_by_joint_divergence),
        ("tabata_elimination", eliminate_by_divergence),
    )
)

_create_preset = partial(
    create_preset,
    paper="tabata2023",
    question="at_least",
    rewards="bernoulli",
    source="Tabata et al. 2023",
    guarantee="none: as published, with a threshold that can err far more often than δ",
)

PRESETS = (
    _create_preset(P_TRACKING, _JOINT),
    _create_preset(C_TRACKING, _JOINT),
    _create_preset(D_TRACKING, _JOINT),
    _create_preset(THOMPSON_CB, _ELIMINATION),
    _create_preset(UGAPE, _ELIMINATION),
    _create_preset(LUCB, _ELIMINATION),
    _create_preset(APT, _ELIMINATION, CostModel(u_per_pull=7, search_pulls=20), inverted=True),
    _create_preset(HDOC, _ELIMINATION, CostModel(u_per_pull=8, search_pulls=20), square_root=False),
)
