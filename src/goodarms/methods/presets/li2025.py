"""The algorithms exactly as they ran for Li and Cheung's figures."""

from dataclasses import replace
from functools import partial

from goodarms.engine.algorithm import CostModel
from goodarms.methods.definitions import create_preset
from goodarms.methods.sampling.apgai import APGAI
from goodarms.methods.sampling.hdoc import HDOC, LIL_HDOC
from goodarms.methods.sampling.lucb_g import LUCB_G
from goodarms.methods.sampling.murphy import MURPHY
from goodarms.methods.sampling.see import SEE
from goodarms.methods.sampling.tas import TAS
from goodarms.methods.stopping.delegated import DELEGATED
from goodarms.methods.stopping.elimination import LIL_RADIUS, RADIUS
from goodarms.methods.stopping.glr import GLR

_APPROXIMATE_GLR = replace(GLR, name="li_glr", rule=GLR.rule.replace_parameters(exact_threshold=False))
_SHIFTED_LIL_RADIUS = replace(LIL_RADIUS, rule=LIL_RADIUS.rule.replace_parameters(offset=2))

_create_preset = partial(
    create_preset,
    paper="li2025",
    question="find_one",
    rewards="gaussian",
    source="Li and Cheung 2025",
    guarantee="none claimed here: as published, for reproduction",
)

PRESETS = (
    _create_preset(SEE, DELEGATED, first_beta=0.5),
    _create_preset(HDOC, RADIUS, CostModel(u_per_pull=7, u_per_arm=0.02)),
    _create_preset(LUCB_G, RADIUS),
    _create_preset(LIL_HDOC, _SHIFTED_LIL_RADIUS),
    _create_preset(APGAI, _APPROXIMATE_GLR),
    _create_preset(
        TAS, _APPROXIMATE_GLR, CostModel(u_per_pull=12, u_per_arm=0.1, search_pulls=2), exploration=1
    ),
    _create_preset(MURPHY, _APPROXIMATE_GLR),
)
