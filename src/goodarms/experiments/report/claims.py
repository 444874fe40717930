"""Write tables/claims.csv and follow_ups.csv: `python -m goodarms.experiments.report.claims RESULTS`."""

import sys
from pathlib import Path

import pandas as pd

from goodarms.experiments.analysis.results import Results
from goodarms.experiments.analysis.samples import Samples
from goodarms.experiments.resource_usage import print_usage
from goodarms.experiments.suite_registry import list_suites
from goodarms.utils.discovery import import_from_subpackages


def evaluate_claims(samples: Samples) -> pd.DataFrame:
    """Test every suite's claims on `samples`. Return one row per claim."""
    claims_by_directory = {
        Path(str(module.__file__)).parent: module.CLAIMS
        for module in import_from_subpackages("claims", "goodarms.experiments.suites")
    }
    rows = []
    for suite in list_suites():
        for name, claim in claims_by_directory.get(suite.directory, {}).items():
            rows.append({"claim": name} | claim._asdict() | claim.evaluate(samples)._asdict())
    columns = ["claim", "statement", "verdict", "evidence", "found", "section", "exhibit", "caveat"]
    return pd.DataFrame(rows, columns=columns)


if __name__ == "__main__":
    samples = Samples(Results(sys.argv[1]))
    samples.results.save_csv("claims", evaluate_claims(samples))
    samples.results.save_csv("follow_ups", samples.summarize_follow_ups())
    print_usage()
