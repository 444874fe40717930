import os
import subprocess
import sys

import pytest

import goodarms as ga

SIMULATE = """
import goodarms as ga

problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
print(ga.simulate(problem, [0, 2], ["scout", "hdoc"], 2).pulls.tolist())
"""


@pytest.mark.slow
def test_simulate_runs_as_plain_python_with_numba_disable_jit(tmp_path):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "GOODARMS_CACHE": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-c", SIMULATE], env=environment, text=True, timeout=120
    )
    problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
    assert output == f"{ga.simulate(problem, [0, 2], ['scout', 'hdoc'], 2, compiled=False).pulls.tolist()}\n"
    assert list(tmp_path.iterdir()) == []
