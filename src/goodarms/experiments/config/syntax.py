"""Reject a config file that Snakemake's loader would misread silently, or fail on with a traceback."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from goodarms.exceptions import ConfigError

MAX_DEPTH = 50
MAX_ALIASED_VALUES = 1_000_000
_CHARACTERS_PER_VALUE = 32  # a longer scalar counts as several values
_MERGE_KEY = "<<"
_DEPTH_MESSAGE = f"is nested more than {MAX_DEPTH} levels deep"


@dataclass
class _Node:
    """The size of a YAML node with its aliases expanded."""

    anchor: str | None = None
    text: str | None = None  # of a scalar
    is_mapping: bool = False
    value_count: int = 1
    depth: int = 0
    child_count: int = 0
    key_lines: dict[str, int] = field(default_factory=dict)

    def add_child(self, child: _Node, line: int) -> None:
        is_key = self.is_mapping and self.child_count % 2 == 0
        if is_key and child.text is not None and child.text != _MERGE_KEY:
            if first_line := self.key_lines.get(child.text):
                raise ValueError(f"has the key {child.text!r} twice, at lines {first_line} and {line}")
            self.key_lines[child.text] = line
        self.child_count += 1
        self.value_count += child.value_count
        self.depth = max(self.depth, child.depth + 1)


def validate_config_file(path: Path) -> None:
    """Raise ConfigError, naming `path`, for a wrong encoding, invalid syntax, a duplicate key or excessive nesting."""
    if not path.is_file():
        return  # a pipe can be read only once
    try:
        text = path.read_text(encoding="utf-8")
        try:
            _validate_json(text)  # Snakemake also tries JSON first, whatever the suffix
        except json.JSONDecodeError:
            _validate_yaml(text)
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not encoded in UTF-8; save it as UTF-8") from None
    except ReaderError as error:
        raise ConfigError(
            f"{path} contains the control character U+{error.character:04X}; save it as plain text in UTF-8"
        ) from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise ConfigError(f"{path} is not valid YAML at line {line}: {error.problem}") from None
    except RecursionError:
        raise ConfigError(f"{path} {_DEPTH_MESSAGE}") from None
    except ValueError as error:
        raise ConfigError(f"{path} {error}") from None


def _validate_json(text: str) -> None:
    def validate_keys(pairs: list[tuple[str, Any]]) -> list[Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise ValueError(f"has the key {key!r} twice in one object")
        return [value for _, value in pairs]

    level = [json.loads(text, object_pairs_hook=validate_keys)]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level if isinstance(node, list) for child in node]
    if level:
        raise ValueError(_DEPTH_MESSAGE)


def _validate_yaml(text: str) -> None:
    """Validate the parser's events, so that no alias is expanded and nothing recurses."""
    stack, aliased_count = [_Node()], 0
    anchors: dict[str | None, _Node] = {}
    for event in YAML(typ="safe", pure=True).parse(text):
        line = event.start_mark.line + 1
        match event:
            case events.CollectionStartEvent():
                stack.append(_Node(event.anchor, is_mapping=isinstance(event, events.MappingStartEvent)))
                if len(stack) > MAX_DEPTH + 1:
                    raise ValueError(f"{_DEPTH_MESSAGE} at line {line}")
                continue
            case events.CollectionEndEvent():
                node = stack.pop()
            case events.ScalarEvent():
                value_count = 1 + len(event.value) // _CHARACTERS_PER_VALUE
                node = _Node(event.anchor, event.value, value_count=value_count)
            case events.AliasEvent():
                if event.anchor not in anchors:
                    raise ValueError(f"has an undefined or recursive alias *{event.anchor} at line {line}")
                node = anchors[event.anchor]
                aliased_count += node.value_count
                if aliased_count > MAX_ALIASED_VALUES:
                    raise ValueError(
                        f"has aliases that expand to more than {MAX_ALIASED_VALUES:,} values at line {line}"
                    )
                if len(stack) + node.depth > MAX_DEPTH + 1:
                    raise ValueError(f"{_DEPTH_MESSAGE} at line {line}")
            case _:
                continue
        anchors[node.anchor] = node
        stack[-1].add_child(node, line)
