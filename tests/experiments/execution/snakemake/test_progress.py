"""The progress line."""

from goodarms.experiments.execution.snakemake.progress import format_progress


def test_format_progress_extrapolates_mean_rate():
    assert (
        format_progress(completed_work=10, remaining_work=30, elapsed_seconds=200)
        == "Simulated 25% of the work; about 10 min left"
    )
