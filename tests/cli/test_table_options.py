import pytest

from goodarms.cli.table_options import format_cli_option
from goodarms.utils.option_syntax import Placeholder


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("where", None, "--where"),
        ("trust_rows", True, "--trust-rows"),
        ("max_arms", 1, "--max-arms 1"),
        ("scale", "percent", "--scale percent"),
        ("arm", "", "--arm ''"),
        ("where", "run!=$HOME", "--where 'run!=$HOME'"),
        ("columns", ["a", "b c"], "--columns a 'b c'"),
        ("arms", Placeholder("NAME ..."), "--arms NAME ..."),
        ("rewards", Placeholder("Bernoulli()"), "--bernoulli"),
        ("rewards", Placeholder("Bounded(low, high)"), "--bounds LOW HIGH"),
        ("rewards", Placeholder("Gaussian()"), "--normal"),
        ("rewards", Placeholder("Gaussian(sigma)"), "--sigma S"),
    ],
)
def test_format_cli_option_returns_shell_syntax(name, value, expected):
    assert format_cli_option(name, value) == expected
