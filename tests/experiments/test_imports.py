"""Jobs and planning start without the slow libraries."""

import subprocess
import sys

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "slow_modules"),
    [
        ("execution.worker", {"pandas", "pydantic", "scipy.stats"}),
        ("planning.plan", {"pandas", "numba", "scipy", "pyarrow"}),
    ],
)
def test_import_avoids_slow_modules(module, slow_modules):
    code = f"import sys, goodarms.experiments.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert slow_modules.isdisjoint(loaded.split())
