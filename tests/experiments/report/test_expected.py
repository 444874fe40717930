import numpy as np

from goodarms.experiments.report.expected.comparison import compare_with_expected


def test_compare_with_expected_assigns_each_match_category(published_summary):
    expected = published_summary[:6].assign(mean=1000.0, sd=100.0, trials=100)
    actual = expected.assign(
        mean=[1000, 1020, 1100, 1000, 1000, 1000], wrong=[0, 0, 0, 1, 30, 0], max_pulls=[10**8] * 5 + [50]
    )
    matches = compare_with_expected(actual, expected[::-1])["match"].tolist()
    assert matches == ["identical", "consistent", "differs", "consistent", "differs", "not compared"]


def test_compare_with_expected_accepts_small_skewed_samples(published_summary):
    rng = np.random.default_rng(0)

    def create_summary(trials):
        pulls = rng.lognormal(8, 0.6, (len(published_summary), trials))
        return published_summary.assign(trials=trials, mean=pulls.mean(axis=1), sd=pulls.std(axis=1, ddof=1))

    assert set(compare_with_expected(create_summary(5), create_summary(100))["match"]) == {"consistent"}


def test_compare_with_expected_compares_nothing_without_expected_cells(published_summary):
    assert set(compare_with_expected(published_summary, published_summary[:0])["match"]) == {"not compared"}
