"""The sentences of a decision that depend on how its table was read."""

from goodarms.data.table import Table
from goodarms.data.text import format_count
from goodarms.rewards import Bernoulli, RewardModel
from goodarms.rewards.messages import describe_caveat, describe_model
from goodarms.study.verdict import Verdict


def describe_measure(table: Table) -> str:
    """Return what an arm's mean measures, or "" if it is the plain mean of the cells."""
    share = f"share of results {table.success_description}" if table.success_description else ""
    if table.blocks is None:
        return share
    if table.blocks.control is not None:
        return f"mean difference per block from {table.blocks.control!r}" + (share and f" in its {share}")
    if share:
        return f"mean share per block of results {table.success_description}"
    return "mean rate of 1s per block" if table.is_binary else "mean per block"


def describe_caveats(verdict: Verdict, max_arms: int | None) -> str:
    """Return the assumptions of `verdict`, of `max_arms` and of the reward model."""
    caveats = [verdict.caveats]
    if max_arms:
        caveats.append(
            f"That list may grow to {max_arms:,} arms, and this is about those so far. "
            "An arm that is chosen by earlier results must be measured on new items."
        )
    return " ".join(filter(None, [*caveats, describe_caveat(verdict.problem.rewards)]))


def describe_data(table: Table, rewards: RewardModel, missing_count: int, missing_at_random: bool) -> str:
    """Return a line each on the results and their model, on the blocks, and on the missing results."""
    model = describe_model(rewards)
    if rewards == Bernoulli() and table.observations is not None:
        successes = table.success_description
        model += f", with {f'those {successes}' if successes else 'yes, true, pass or success'} as 1"
    results, arms = format_count(int(table.counts.sum()), "result"), format_count(len(table.arms), "arm")
    lines = [f"Read {results} for {arms}, {model}."]
    if blocks := table.blocks:
        control = "" if blocks.control is None else f", less that of {blocks.control!r}"
        lines.append(
            f"Each result is an arm's mean in one of {format_count(blocks.block_count, 'block')}{control}."
        )
    missing = format_count(missing_count, "missing result")
    if missing_count and missing_at_random:
        lines.append(f"{missing}: left out, as missing at random.")
    elif missing_count:
        lines.append(f"{missing}: counted as the worst case for either answer.")
    return "\n".join(lines)
