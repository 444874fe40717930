"""Measure u, every algorithm and every interface: `uv run python benchmarks/run.py [PART ...]`."""

import argparse
from collections.abc import Callable

import interfaces
import kernels
import pandas as pd
import pipeline
from timing import measure_u

# Each function takes u in seconds.
PARTS: dict[str, Callable[[float], pd.DataFrame]] = {
    "grids": kernels.measure_paper_grids,
    "arms": kernels.measure_algorithms,
    "many": kernels.measure_scout_scaling,
    "models": kernels.measure_reward_models,
    "interfaces": interfaces.measure_interfaces,
    "pipeline": lambda u: pipeline.measure_pipeline(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown_parts := set(parts) - set(PARTS):
        parser.error(f"PART must be one of {', '.join(PARTS)}, got {', '.join(sorted(unknown_parts))}")
    u = measure_u()
    print(f"u = {u * 1e9:.2f} ns", flush=True)
    for part in parts:
        table = PARTS[part](u).map(lambda cell: float(f"{cell:.3g}") if isinstance(cell, float) else cell)
        print(f"\n## {part}\n\n{table.to_markdown(index=False)}", flush=True)


if __name__ == "__main__":
    main()
