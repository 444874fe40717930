"""The warnings of `ask`."""

import re
import warnings
from dataclasses import replace

import pytest
from study_cases import ARMS, create_problem, create_study_from_sums

import goodarms as ga


def test_ask_suggests_sufficient_tolerance_once():
    study = create_study_from_sums(ga.Classify(), [1000, 200, 1800, 200], 2000)
    with pytest.warns(UserWarning, match="arm 'a' is so near the threshold") as caught:
        for _ in range(3):
            study.tell(study.ask(), 1)
    [advice] = caught
    tolerance = float(re.search(r"tolerance of ([\d.]+)\.", str(advice.message))[1])
    tolerant = ga.Study(replace(study.problem, tolerance=tolerance), ARMS, data=study.observations())
    tolerant.add_totals({"a": 3000}, {"a": 1500})
    assert tolerant.verdict.answer == "positive"


def test_ask_suggests_no_tolerance_for_many_arms():
    study = ga.Study(create_problem(ga.Classify()), range(500))
    study.add_totals([20] * 500, [13] * 500)
    with warnings.catch_warnings(action="error"):
        assert len(study.ask(5)) == 5
