"""A config file that Snakemake would misread, or fail on with a traceback, is rejected by name."""

import json

import pytest
from snakemake.common.configfile import load_configfile

from goodarms.exceptions import ConfigError
from goodarms.experiments.config.syntax import MAX_DEPTH, validate_config_file

ALIAS_TREE = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
MERGE_TREE = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(20))
ALIAS_CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(3000))
INVALID_FILES = {
    "duplicate key": (b"seed: 1\nonly: a\nseed: 2\n", "key 'seed' twice, at lines 1 and 3"),
    "duplicate nested key": (b"experiments:\n  a: {K: 1, 'K': 2}\n", "key 'K' twice"),
    "duplicate JSON key": (b'{"experiments": {\t"a": 1, "a": 2}}', "key 'a' twice"),
    "UTF-16": ("seed: 1\n".encode("utf-16"), "save it as UTF-8"),
    "UTF-16 without a BOM": ("seed: 1\n".encode("utf-16-le"), "U\\+0000; save it as plain text in UTF-8"),
    "cp1252": ("author: Gödel\n".encode("cp1252"), "save it as UTF-8"),
    "deep flow sequence": (b"a: " + b"[" * 3000 + b"]" * 3000, "nested more than 50"),
    "deep block sequence": (b"a:\n" + b"- " * 3000 + b"x", "nested more than 50"),
    "deep JSON": (b'{"a":' * 3000 + b"1" + b"}" * 3000, "nested more than 50"),
    "JSON past the recursion limit": (b"[" * 1_000_000, "nested more than 50"),
    "alias tree": (ALIAS_TREE.encode(), "more than 1,000,000 values"),
    "merge tree": (MERGE_TREE.encode(), "more than 1,000,000 values"),
    "alias chain": (ALIAS_CHAIN.encode(), "nested more than 50"),
    "aliased long string": (
        b"a: &a " + b"x" * 32_000 + b"\nb: [" + b"*a, " * 1000 + b"]",
        "1,000,000 values",
    ),
    "recursive alias": (b"a: &a [*a]\n", "recursive alias \\*a at line 1"),
}


@pytest.mark.parametrize(("content", "message"), INVALID_FILES.values(), ids=INVALID_FILES)
def test_invalid_file_is_rejected_by_name(tmp_path, content, message):
    path = tmp_path / "mine.yaml"
    path.write_bytes(content)
    with pytest.raises(ConfigError, match=f"mine.yaml .*{message}"):
        validate_config_file(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: &a {K: 1, L: 2}\nb: {<<: *a, K: 3}\n", {"a": {"K": 1, "L": 2}, "b": {"K": 3, "L": 2}}),
        ("a: a\nb: [a, a, {a: a}, {a: a}]\n", {"a": "a", "b": ["a", "a", {"a": "a"}, {"a": "a"}]}),
        ("\ufeffauthor: Gödel\r\n", {"author": "Gödel"}),
        ('{\n\t"a": {"a": 1}\n}', {"a": {"a": 1}}),
    ],
)
def test_valid_file_passes_and_loads_in_snakemake(tmp_path, text, expected):
    path = tmp_path / "mine.yaml"
    path.write_bytes(text.encode())
    validate_config_file(path)
    assert load_configfile(path) == expected


@pytest.mark.parametrize("prefix", ["", "# not JSON\n"])
def test_depth_limit_is_exact(tmp_path, prefix):
    path, value = tmp_path / "mine.yaml", 1
    for _ in range(MAX_DEPTH):
        value = {"a": value}
    path.write_text(prefix + json.dumps(value))
    validate_config_file(path)
    path.write_text(prefix + json.dumps({"a": value}))
    with pytest.raises(ConfigError, match="nested"):
        validate_config_file(path)
