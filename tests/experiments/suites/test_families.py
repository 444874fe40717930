import pytest

from goodarms.experiments.suite_registry import compute_family_means


@pytest.mark.parametrize(
    ("name", "K", "M", "expected"),
    [
        ("spaced", 7, 3, [0, 0.15, 0.3, 0.45, 0.55, 0.775, 1]),
        ("spaced", 2, 0, [0, 0.45]),
        ("two_level", 3, 1, [0.4, 0.4, 0.6]),
        ("all_worse", 2, None, [0.25, 0.25]),
        ("unique", 3, None, [0.65, 0.5, 0.5]),
        ("one_quarter", 7, None, [0.65] + [0.5] * 6),
        ("half_good", 5, None, [0.65, 0.65, 0.5, 0.5, 0.5]),
        ("all_good", 2, None, [0.65, 0.65]),
        ("linear", 4, None, [0.35, 0.45, 0.55, 0.65]),
    ],
)
def test_family_means_match_papers(name, K, M, expected):
    assert compute_family_means(name, K, M).tolist() == pytest.approx(expected)


def test_linear_family_has_middle_arm_exactly_at_threshold():
    assert {compute_family_means("linear", K)[K // 2] for K in range(3, 400, 2)} == {0.5}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("spaced", 5), "needs M"),
        (("spaced", 5, 6), "M = 6"),
        (("linear", 1), "at least 2"),
        (("x", 5), "unknown"),
    ],
)
def test_family_means_rejects_invalid_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        compute_family_means(*arguments)
