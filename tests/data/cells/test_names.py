"""The order and the validation of arm names, against reference implementations."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.data import read_table
from goodarms.data.cells.names import check_names, compute_similarity_key, index_arms
from goodarms.exceptions import GoodarmsError


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("019 a.Zé\U0001f9ea", max_size=12)))
def test_index_arms_sorts_in_natural_order(names):
    def compute_key(name):
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name

    arms, arm_indexes = index_arms(names, ())
    assert list(arms) == sorted(set(names), key=compute_key)
    assert [arms[index] for index in arm_indexes] == names


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.text("01 aAe.,;+-", max_size=3) | st.text("1aａ\t", max_size=2), unique=True, max_size=8))
def test_check_names_notes_exactly_the_similar_names(names):
    has_similar_names = len(set(map(compute_similarity_key, names))) < len(names)
    assert bool(check_names(names, (), str, "declare it")) == has_similar_names


def test_read_table_rejects_undecodable_declared_arm():
    with pytest.raises(GoodarmsError, match=r"^the declared arm .* encoding"):
        read_table("any.csv", arms=["caf\udce9"])


@pytest.mark.parametrize("name", ["Mittelwert", "MİTTELWERT", "TOTAL GÉNÉRAL"])
def test_check_names_rejects_summary_in_any_letter_case(name):
    with pytest.raises(GoodarmsError, match="looks like a summary"):
        check_names(["Osk", name], (), str, "declare it")
