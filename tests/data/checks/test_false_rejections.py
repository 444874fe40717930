"""At most 1% of each kind of valid table is rejected. Run this file as a script for the rates in docs/checks.md."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from goodarms.data import read_table
from goodarms.exceptions import GoodarmsError

pytestmark = pytest.mark.slow

BATCH_SIZES = {
    "equal": lambda rng, count: [100] * count,
    "growing": lambda rng, count: 40 * np.arange(1, count + 1),
    "doubling": lambda rng, count: [20, *20 * 2 ** np.arange(count)],
    "sorted": lambda rng, count: np.sort(rng.integers(5, 500, count)),
}
ARM_SIZES = {
    "small": lambda rng, count: rng.integers(1, 21, count),
    "round": lambda rng, count: rng.choice([50, 100, 200, 500], count),
    "any": lambda rng, count: rng.integers(20, 1000, count),
    "half for the control": lambda rng, count: (
        rng.choice([30, 500, 10_000]) * np.array([count - 1] + [1] * (count - 1))
    ),
}
DISTRIBUTIONS = {
    "normal": lambda rng, shape: rng.normal(50, 5, shape).round(rng.integers(3)),
    "normal about 0": lambda rng, shape: rng.normal(1, 1, shape).round(rng.integers(3)),
    "log-normal": lambda rng, shape: rng.lognormal(0, 1, shape).round(2),
    "latencies": lambda rng, shape: rng.lognormal(3, 1, shape).round().astype(int),
    "percent scores": lambda rng, shape: rng.integers(0, 101, shape),
    "ratings": lambda rng, shape: rng.integers(1, 6, shape),
    "Poisson": lambda rng, shape: rng.poisson(rng.choice([0.2, 1, 3]), shape),
    "yes/no": lambda rng, shape: rng.binomial(1, rng.choice([0.05, 0.5, 0.95]), shape),
    "k/30": lambda rng, shape: rng.binomial(30, 0.75, shape) / 30,
    "thousands": lambda rng, shape: 1000 * rng.integers(1, 9, shape),
    "multiples of 9.99": lambda rng, shape: (9.99 * (1 + rng.poisson(1, shape))).round(2),
}


def format_csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""])


def generate_counts(draw_sizes, has_batches, rng):
    """All arms share one rate, which makes coincidences most likely."""
    rate = rng.choice([0.01, 0.05, 0.2, 0.5, 0.9])
    if has_batches:
        batch_count = rng.integers(2, 13)
        sizes = [(arm, size) for arm in range(rng.integers(1, 5)) for size in draw_sizes(rng, batch_count)]
    else:
        sizes = enumerate(draw_sizes(rng, rng.choice([3, 4, 5, 10, 30])))
    rows = [(f"a{arm}", rng.binomial(size, rate), size) for arm, size in sizes]
    return format_csv("arm,wins,n", rows), {"arm": "arm", "successes": "wins", "total": "n"}


def generate_summaries(draw_sizes, rng):
    sizes = draw_sizes(rng, rng.choice([3, 4, 10]))
    rows = [
        (f"a{arm}", round(rng.normal(5, 1.2 / size**0.5), 1), 1.2, size) for arm, size in enumerate(sizes)
    ]
    return format_csv("arm,mean,sd,n", rows), {"arm": "arm", "mean": "mean", "sd": "sd", "total": "n"}


def generate_values(draw_values, layout, is_sorted, rng):
    values = draw_values(rng, (rng.integers(1, 7), rng.choice([3, 5, 10, 30, 100])))
    values = np.sort(values) if is_sorted else values
    if layout == "columns":
        return format_csv(",".join(f"a{arm}" for arm in range(len(values))), values.T), {}
    group_size = rng.choice([1, 2, 5])
    rows = [
        (index // group_size, f"a{arm}", x) for arm, row in enumerate(values) for index, x in enumerate(row)
    ]
    return format_csv("day,arm,value", rows), {"arm": "arm", "value": "value"}


KINDS = {
    **{f"counts, {name} sizes": partial(generate_counts, sizes, False) for name, sizes in ARM_SIZES.items()},
    **{
        f"counts, {name} batches": partial(generate_counts, sizes, True)
        for name, sizes in BATCH_SIZES.items()
    },
    **{f"means, {name} sizes": partial(generate_summaries, sizes) for name, sizes in ARM_SIZES.items()},
    **{
        f"{name} in {layout}{', sorted' * is_sorted}": partial(
            generate_values, distribution, layout, is_sorted
        )
        for name, distribution in DISTRIBUTIONS.items()
        for layout in ("rows", "columns")
        for is_sorted in (False, True)
    },
}


def collect_rejections(kind, table_count, path, seed):
    rng, messages = np.random.default_rng(seed), []
    for _ in range(table_count):
        content, options = KINDS[kind](rng)
        path.write_text(content)
        try:
            read_table(path, delimiter=",", encoding="utf-8", **options)
        except GoodarmsError as error:
            messages.append(str(error))
    return messages


@pytest.mark.parametrize("kind", KINDS)
def test_read_table_rarely_rejects_valid_tables(tmp_path, kind):
    # At a rate of 1%, more than 4 of 100 has a probability of 0.003.
    assert len(collect_rejections(kind, 100, tmp_path / "t.csv", seed=0)) <= 4


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        for kind in KINDS:
            rejections = collect_rejections(kind, 2000, Path(directory, "t.csv"), seed=1)
            print(f"{kind}: {len(rejections)} of 2,000 rejected")
