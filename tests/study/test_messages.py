"""The sentences of a verdict."""

import pandas as pd
import pytest
from study_cases import create_problem, create_study_from_sums

import goodarms as ga


@pytest.mark.parametrize(
    ("sums", "good", "expected_text"),
    [
        ([1010, 500, 500, 500], "above", "arm 'a' has a rate of 1s of at least 0.45."),
        ([900] * 4, "above", "none of the 4 arms has a rate of 1s of at least 0.55."),
        ([990, 1500, 1500, 1500], "below", "arm 'a' has a rate of 1s of at most 0.55."),
    ],
)
def test_statement_gives_null_means_under_tolerance(sums, good, expected_text):
    statement = create_study_from_sums(ga.FindOne(), sums, 2000, tolerance=0.05, good=good).verdict.statement
    assert expected_text in statement
    assert statement.endswith("The threshold is 0.5, with a tolerance of 0.05.")


def test_statement_claims_rate_under_bernoulli():
    study = ga.Study(create_problem(), ["a"], data=pd.DataFrame({"arm": "a", "reward": [1] * 30}))
    assert "has a rate of 1s of at least 0.5" in study.verdict.statement
