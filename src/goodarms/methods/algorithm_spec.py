"""Parse an algorithm as a user specifies it: a name, file or function, with parameters, a stopping rule and a label."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import AlgorithmName, resolve_algorithm
from goodarms.problem import Problem

type AlgorithmEntry = AlgorithmName | Mapping[str, Any]  # a mapping has some of _ENTRY_KEYS

MAX_SWEEP_SIZE = 10_000
_NAME_WITH_SETTINGS = re.compile(r"(.+?)\[([^/\\]*)\]", re.DOTALL)
_SETTING = re.compile(r"""\s*(\w+)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*'|[^,\[\]]*?)\s*(?:,|$)""")
_ENTRY_KEYS = ("name", "params", "stopping", "label")


@dataclass(frozen=True)
class AlgorithmSpec:
    """One algorithm, with one value for each parameter that the user set."""

    name: AlgorithmName
    params: tuple[tuple[str, Any], ...] = ()
    stopping: str | None = None
    label: str | None = None  # `{name}` in it stands for that parameter's value
    swept: tuple[str, ...] = ()  # the parameters that vary within its sweep

    def resolve_rules(self, problem: Problem) -> ResolvedAlgorithm:
        """Return the rules that it uses on `problem`."""
        return resolve_algorithm(self.name, problem, self.stopping, dict(self.params))

    @property
    def base_name(self) -> str:
        """The name that its sweep shares: the label if that has no placeholder, or else the algorithm's name."""
        if self.label is not None and not any(f"{{{name}}}" in self.label for name, _ in self.params):
            return self.label
        if callable(self.name):
            return self.name.__name__
        return Path(self.name).name if str(self.name).endswith(".py") else str(self.name)

    @property
    def title(self) -> str:
        """Its name in tables, such as `tas[tracking=d]`."""
        if self.label is None:
            return format_with_settings(self.base_name, dict(self.params))
        title, omitted = self.label, {}
        for name, value in self.params:
            if name in self.swept and f"{{{name}}}" not in title:
                omitted[name] = value
            title = title.replace(f"{{{name}}}", _format_value(value))
        return format_with_settings(title, omitted)


def format_with_settings(name: str, settings: Mapping[str, Any]) -> str:
    """Return `name`, followed by any `settings` in brackets."""
    text = ",".join(f"{key}={_format_value(value)}" for key, value in settings.items())
    return f"{name}[{text}]" if settings else name


def parse_algorithm_specs(algorithm: AlgorithmEntry) -> list[AlgorithmSpec]:
    """Return a spec for each combination of the parameter values in `algorithm`."""
    entry = normalize_entry(algorithm)
    grid = {name: _parse_values(name, value) for name, value in entry["params"].items()}
    if (size := math.prod(map(len, grid.values()))) > MAX_SWEEP_SIZE:
        raise InvalidArgumentError(
            f"a sweep may have {MAX_SWEEP_SIZE:,} combinations of values, got {size:,}"
        )
    swept = tuple(name for name, values in grid.items() if len(values) > 1)
    return [
        AlgorithmSpec(
            entry["name"],
            tuple(zip(grid, values, strict=True)),
            entry.get("stopping"),
            entry.get("label"),
            swept,
        )
        for values in product(*grid.values())
    ]


def normalize_entry(algorithm: AlgorithmEntry) -> dict[str, Any]:
    """Return `algorithm` as a dict that has `name` and `params`, with the settings in brackets moved to their keys."""
    entry = dict(algorithm) if isinstance(algorithm, Mapping) else {"name": algorithm}
    name, params = entry.get("name"), entry.get("params") or {}
    if entry.keys() - set(_ENTRY_KEYS) or not (isinstance(name, str | Path) or callable(name)):
        raise InvalidArgumentError(
            f"an algorithm is a name, a file, a function, or a dict with the keys {', '.join(_ENTRY_KEYS)}; "
            f"got {algorithm!r}"
        )
    if not isinstance(params, Mapping):
        raise InvalidArgumentError(f"params must map names to values, got {params!r}")
    if not callable(name) and (match := _NAME_WITH_SETTINGS.fullmatch(str(name).strip())):
        settings = _parse_settings(match[2])
        options = {key: settings.pop(key) for key in ("stopping", "label") if key in settings}
        duplicates = [
            *(key for key in options if entry.get(key) is not None),
            *(settings.keys() & params.keys()),
        ]
        if duplicates:
            raise InvalidArgumentError(f"{duplicates[0]} is given twice for {name}")
        entry, params = entry | options | {"name": match[1].strip()}, settings | dict(params)
    if not isinstance(entry.get("stopping"), str | None):
        raise InvalidArgumentError(
            f"stopping must be one name, got {entry['stopping']!r}; list the algorithm once per stopping rule"
        )
    if (label := entry.get("label")) is not None:
        _validate_label(label)
    return entry | {"params": dict(params)}


def _parse_settings(text: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    offset = 0
    while text[offset:].strip():
        if not (match := _SETTING.match(text, offset)) or not match[2] or match[1] in settings:
            raise InvalidArgumentError(
                f"[{text}] must give each setting once, as in [beta=0.3,label=Mine], or [beta=[0.1,0.3]] for a sweep"
            )
        value, offset = match[2], match.end()
        settings[match[1]] = value[1:-1].split(",") if value.startswith("[") else value.strip("\"'")
    return settings


def _parse_values(name: str, setting: Any) -> list:
    items = np.asarray(setting, dtype=object).tolist() if isinstance(setting, range | np.ndarray) else setting
    values = [_parse_value(item) for item in (items if isinstance(items, list | tuple) else [items])]
    if not values or len(set(map(_format_value, values))) < len(values):
        raise InvalidArgumentError(f"{name} needs one value, or a list of different ones, got {setting!r}")
    return values


def _parse_value(value: Any) -> Any:
    """Convert a string that spells a number or a bool. YAML leaves 1e-3 as a string."""
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, str):
        return value
    token = value.strip().strip("\"'").lower()
    try:
        return int(token) if token.isdecimal() else float(token)
    except ValueError:
        return {"true": True, "false": False}.get(token, token)


def _format_value(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()


def _validate_label(label: object) -> None:
    if (
        not isinstance(label, str)
        or not label.strip()
        or not label.isprintable()
        or label.lstrip()[0] in "=+-@{"
    ):
        raise InvalidArgumentError(
            f"a label must be one line of text that a spreadsheet would not take for a formula, got {label!r}"
        )
