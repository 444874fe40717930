"""The three summary lines at the top of the report and at the end of the workflow's output."""

import pandas as pd

from goodarms.experiments.analysis.results import Results


def format_headlines(results: Results, claims: pd.DataFrame, expected: pd.DataFrame) -> list[str]:
    """Return lines on the published cells, the claims and the expected run; none if only a user's experiments ran."""
    agrees, verdicts = results.read_reproduction()["agrees"], claims["verdict"].value_counts()
    matches = expected.loc[expected["match"] != "not compared", "match"] != "differs"
    held_count, failed_count = verdicts.get("holds", 0), verdicts.get("fails", 0)
    decided_count, illustrated_count = held_count + failed_count, verdicts.get("illustrated", 0)
    if agrees.empty and matches.empty and not decided_count + illustrated_count:
        return []
    if not decided_count:
        claims_line = "This run decides no claim"
    elif results.reduced:
        claims_line = f"This reduced run decides {decided_count} of the papers' {len(claims)} claims"
    else:
        claims_line = f"{held_count} of the papers' {len(claims)} claims hold, and {failed_count} fail"
    if illustrated_count:
        claims_line += f"; {illustrated_count} {'is' if illustrated_count == 1 else 'are'} only illustrated"
    uncompared_count = len(expected) - len(matches)
    suffix = f", which lacks {uncompared_count:,} more" if uncompared_count else ""
    published_line = f"{agrees.sum():,} of {len(agrees):,} published cells agree"
    expected_line = f"{matches.sum():,} of {len(matches):,} cells match the expected run{suffix}"
    return [
        published_line if len(agrees) else "No published cell was run",
        claims_line,
        expected_line if len(matches) else "Nothing to compare with the expected run",
    ]
