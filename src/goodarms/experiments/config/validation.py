"""Validate a config, and report its first error in one line that names the key."""

import json
import reprlib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from goodarms.experiments.config.errors import ConfigKeyError, format_config_key
from goodarms.experiments.config.field_types import Section
from goodarms.experiments.config.schema import (
    KEY_GROUPS,
    AlgorithmEntry,
    Config,
    Experiment,
    FigureKeys,
    Omission,
)
from goodarms.experiments.config.sources import ArmGroup, RandomFamily, TableKeys
from goodarms.utils.option_syntax import use_option_syntax

type Location = tuple[int | str, ...]

# The section under each key of an experiment that has one.
_NESTED_SECTIONS: dict[int | str, type[Section]] = {
    "algorithms": AlgorithmEntry,
    "figure": FigureKeys,
    "omit": Omission,
    "arms": ArmGroup,
    "table": TableKeys,
    "random": RandomFamily,
}
_format_value = reprlib.Repr(maxlevel=2, maxstring=100, maxother=100).repr


def validate_config(raw_config: Mapping[str, Any]) -> Config:
    """Validate a config as Snakemake loads it. Raise ConfigError for the first error."""
    try:
        with use_option_syntax(format_config_key):
            config = Config.model_validate(raw_config)
    except ValidationError as validation_error:
        # A misspelled key also causes a missing one, so report unknown keys first.
        error = min(validation_error.errors(), key=lambda error: error["type"] != "extra_forbidden")
        location, reason = _find_unknown_experiment_key(raw_config, error["loc"]) or _describe_error(error)
        key_path = ".".join(part for part in location if isinstance(part, str) and part != "[key]")
        raise ConfigKeyError(key_path or "the top level", reason) from None
    for pattern in config.only or ():
        if not any(fnmatchcase(name, pattern) for name in config.experiments):
            raise ConfigKeyError("only", f"{pattern} matches none of {', '.join(config.experiments)}")
    if not config.selected_experiments:
        raise ConfigKeyError("experiments", "there is no experiment to run")
    return config


def get_flat_fields(section: type[Section]) -> dict[str, FieldInfo]:
    """Return the fields of `section` by their YAML keys, with those of a key group in place of the group."""
    fields: dict[str, FieldInfo] = {}
    for name, field in section.model_fields.items():
        if section is Experiment and (group := KEY_GROUPS.get(name)):
            keys = [key for member in group.sections for key in member.model_fields]
            fields |= {key: group.owners[key].model_fields[key] for key in keys}
        else:
            fields[name] = field
    return fields


def _find_unknown_experiment_key(
    raw_config: Mapping[str, Any], location: Location
) -> tuple[Location, str] | None:
    """Return the location and description of an unknown key in the experiment that contains `location`."""
    match location:
        case ("experiments", name, *_) if isinstance(experiment := raw_config["experiments"].get(name), dict):
            valid_keys = get_flat_fields(Experiment)
            for key in experiment:
                if key not in valid_keys:
                    return ("experiments", str(name), str(key)), _describe_unknown_key(key, valid_keys)
    return None


def _describe_unknown_key(key: object, valid_keys: Iterable[str]) -> str:
    keys = {name.lower(): name for name in valid_keys}
    if matches := get_close_matches(str(key).lower(), keys, n=1):
        return f"unknown key; did you mean {keys[matches[0]]}?"
    return f"unknown key; the keys are {', '.join(keys.values())}"


def _describe_error(error: ErrorDetails) -> tuple[Location, str]:
    """Return the location of `error` in the YAML, which lacks the names and tags of key groups, and its reason."""
    location = error["loc"]
    if len(location) > 2 and location[0] == "experiments" and (group := KEY_GROUPS.get(str(location[2]))):
        match error["type"], location[4:]:
            case "union_tag_invalid" | "union_tag_not_found", ():
                return location[:2], group.describe_tag_error(error["input"])
            case "extra_forbidden", (str(key),):
                return location[:2], f"{key} is valid only with {group.describe_owner(key)}"
            case "missing", (str(key),):
                return location[:2], f"{key} is missing; {group.describe_owner(key)} needs it"
        location = location[:2] + location[4:]
    return location, _format_reason(error, location)


def _format_reason(error: ErrorDetails, location: Location) -> str:
    match error["type"]:
        case "extra_forbidden":
            # `_find_unknown_experiment_key` reports the keys of an experiment itself.
            section = _NESTED_SECTIONS[location[2]] if len(location) > 1 else Config
            return _describe_unknown_key(location[-1], section.model_fields)
        case "missing":
            return "a value is missing"
        case "value_error":
            return str(error["ctx"]["error"])
        case "model_type" | "dict_type":
            return f"expected lines of the form `key: value`, got {_format_value(error['input'])}"
        case "string_type" if location[-1] == "[key]":
            name = json.dumps(error["input"], default=str)
            return f"YAML parsed a name as {name}; put it in quotation marks"
        case "too_short":
            return "the value must not be empty"
    return f"{error['msg'].replace('Input', 'the value', 1)}, got {_format_value(error['input'])}"
