"""Errors that name the invalid key of a config, and spell options as config keys."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from goodarms.exceptions import ConfigError, GoodarmsError
from goodarms.utils.option_syntax import Placeholder, use_option_syntax

_REWARD_MODEL_KEYS = {
    "Bernoulli()": "rewards: bernoulli",
    "Bounded(low, high)": "rewards: bounded with bounds: [low, high]",
    "Gaussian()": "rewards: gaussian without sigma",
    "Gaussian(sigma)": "rewards: gaussian with sigma",
}


class ConfigKeyError(ConfigError):
    """The key at a dotted `key_path`, or its value, is invalid."""

    def __init__(self, key_path: str, reason: str) -> None:
        super().__init__(f"Invalid config at {key_path}: {reason}")


def format_config_key(name: str, value: object, table_keys: Collection[str] = ()) -> str:
    """Spell the Python keyword `name` and its `value` as in a config. `table_keys` are nested under `table`."""
    if name == "rewards" and str(value) in _REWARD_MODEL_KEYS:
        return _REWARD_MODEL_KEYS[str(value)]
    key = f"table.{name}" if name in table_keys else name
    text = value if isinstance(value, Placeholder) else json.dumps(value, ensure_ascii=False, default=str)
    return key if value is None else f"{key}: {text}"


@contextmanager
def wrap_config_errors(key_path: str, table_keys: Collection[str] = ()) -> Iterator[None]:
    """Spell options as config keys inside the block, and raise its GoodarmsError as a ConfigKeyError at `key_path`."""
    try:
        with use_option_syntax(partial(format_config_key, table_keys=table_keys)):
            yield
    except ConfigError:
        raise
    except GoodarmsError as error:
        raise ConfigKeyError(key_path, str(error)) from None
