"""Messages inside a config spell options as config keys."""

import pytest

from goodarms.exceptions import ConfigError, InvalidArgumentError
from goodarms.experiments.config.errors import wrap_config_errors
from goodarms.utils.option_syntax import Placeholder, format_option


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("arm", None, "table.arm"),
        ("arm", Placeholder("COLUMN"), "table.arm: COLUMN"),
        ("decimal", ",", 'table.decimal: ","'),
        ("trust_rows", True, "table.trust_rows: true"),
        ("tolerance", 0.01, "tolerance: 0.01"),
        ("rewards", Placeholder("Bernoulli()"), "rewards: bernoulli"),
        ("rewards", Placeholder("Bounded(low, high)"), "rewards: bounded with bounds: [low, high]"),
        ("rewards", Placeholder("Gaussian()"), "rewards: gaussian without sigma"),
        ("rewards", Placeholder("Gaussian(sigma)"), "rewards: gaussian with sigma"),
    ],
)
def test_wrap_config_errors_spells_options_as_keys(name, value, expected):
    with pytest.raises(ConfigError) as error, wrap_config_errors("mine", ["arm", "decimal", "trust_rows"]):
        raise InvalidArgumentError(format_option(name, value))
    assert str(error.value) == f"Invalid config at mine: {expected}"


def test_wrap_config_errors_keeps_innermost_key_path():
    with pytest.raises(ConfigError) as error, wrap_config_errors("outer"), wrap_config_errors("inner"):
        raise InvalidArgumentError("reason")
    assert str(error.value) == "Invalid config at inner: reason"
