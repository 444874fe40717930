"""How `goodarms run` validates config files and passes them to Snakemake."""

import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def executed_commands(cli, monkeypatch):
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    Path("valid.yaml").write_text("seed: 1\n")
    Path("invalid.yaml").write_text("experiments:\n  mine:\n    K: 3\n   sigma: 1\n")
    return commands


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--configfile absent.yaml", "there is no config file absent.yaml"),
        ("--configfile=absent.yaml", "there is no config file absent.yaml"),
        ("--configfile valid.yaml papers", "a target goes before --configfile"),
        ("--configfile valid.yaml invalid.yaml", "invalid.yaml is not valid YAML at line 4"),
        ("valid.yaml", "--configfile valid.yaml"),
    ],
)
def test_run_rejects_missing_or_invalid_config_file(cli, executed_commands, options, message):
    assert message in cli.get_error(f"run {options}")
    assert not executed_commands


def test_run_passes_valid_config_file_to_snakemake(cli, executed_commands):
    cli.get_output("run papers --configfile valid.yaml --cores 2")
    [command] = executed_commands
    assert command[-5:] == ["papers", "--configfile", "valid.yaml", "--cores", "2"]


def test_run_merges_repeated_configfile_options(cli, executed_commands):
    Path("other.yaml").write_text("seed: 2\n")
    cli.get_output("run --quick --configfile valid.yaml --cores 2 --configfile=other.yaml")
    [command] = executed_commands
    assert [Path(argument).name for argument in command[-6:]] == [
        "--cores",
        "2",
        "--configfile",
        "quick.yaml",
        "valid.yaml",
        "other.yaml",
    ]
